/** Sandboxes as pods. */
@NullMarked
package org.countersign.kubernetes;

import org.jspecify.annotations.NullMarked;
