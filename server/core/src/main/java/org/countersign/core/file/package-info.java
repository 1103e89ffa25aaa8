/** Files that people hand in and read: their names, their limits, and how they are shown. */
@NullMarked
package org.countersign.core.file;

import org.jspecify.annotations.NullMarked;
