/** Finds a team's secrets in what a run leaves, however they are split or encoded. */
@NullMarked
package org.countersign.core.mask;

import org.jspecify.annotations.NullMarked;
