/** The page of a team's halts. The button that raises one is part of the frame. */
@NullMarked
package org.countersign.console.halt;

import org.jspecify.annotations.NullMarked;
