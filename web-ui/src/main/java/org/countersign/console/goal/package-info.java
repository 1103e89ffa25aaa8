/** A team's goals, and the yes by which each leaves a phase. */
@NullMarked
package org.countersign.console.goal;

import org.jspecify.annotations.NullMarked;
