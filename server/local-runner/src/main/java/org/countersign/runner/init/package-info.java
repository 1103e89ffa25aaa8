/**
 * The server's or the sidecar's end of init, the first process of a sandbox that is made from an
 * image. Init's source is in {@code src/main/c}. Nothing here loads a library.
 */
@NullMarked
package org.countersign.runner.init;

import org.jspecify.annotations.NullMarked;
