/** Holds the running installation against the signed manifest of its enforcing parts. */
@NullMarked
package org.countersign.app.integrity;

import org.jspecify.annotations.NullMarked;
