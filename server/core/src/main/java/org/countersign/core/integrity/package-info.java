/** The manifest of the parts that enforce, and how an installation differs from it. */
@NullMarked
package org.countersign.core.integrity;

import org.jspecify.annotations.NullMarked;
