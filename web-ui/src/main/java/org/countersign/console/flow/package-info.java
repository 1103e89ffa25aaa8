/** Draws flows. */
@NullMarked
package org.countersign.console.flow;

import org.jspecify.annotations.NullMarked;
