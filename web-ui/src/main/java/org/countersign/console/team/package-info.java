/** A team's settings. */
@NullMarked
package org.countersign.console.team;

import org.jspecify.annotations.NullMarked;
