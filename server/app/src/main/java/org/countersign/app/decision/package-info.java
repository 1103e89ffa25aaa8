/** The record of a team's decisions. */
@NullMarked
package org.countersign.app.decision;

import org.jspecify.annotations.NullMarked;
