/** Work that is too big for one brief: its phases, its plan, and the waves of its tasks. */
@NullMarked
package org.countersign.core.goal;

import org.jspecify.annotations.NullMarked;
