/** Reads which packages a repository depends on, and judges those that a change brings in. */
@NullMarked
package org.countersign.core.dependency;

import org.jspecify.annotations.NullMarked;
