/** The file that holds a whole installation, and what is told of it. */
@NullMarked
package org.countersign.core.backup;

import org.jspecify.annotations.NullMarked;
