/** The brief: the written order for a task, and the paths that it allows. */
@NullMarked
package org.countersign.core.brief;

import org.jspecify.annotations.NullMarked;
