/** Judges the tool calls in a model's answers. */
@NullMarked
package org.countersign.core.guard;

import org.jspecify.annotations.NullMarked;
