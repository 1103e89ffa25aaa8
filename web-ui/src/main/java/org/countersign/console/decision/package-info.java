/** A team's decisions. */
@NullMarked
package org.countersign.console.decision;

import org.jspecify.annotations.NullMarked;
