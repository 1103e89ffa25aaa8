/** Hands out the pack's files. What they mean is in {@code core.pack}. */
@NullMarked
package org.countersign.pack;

import org.jspecify.annotations.NullMarked;
