/** Builds the container images and the offline bundle from a packaged checkout. */
@NullMarked
package org.countersign.images;

import org.jspecify.annotations.NullMarked;
