/** Search, knowledge pages, proposals, and what is linked to a page or a task. */
@NullMarked
package org.countersign.console.memory;

import org.jspecify.annotations.NullMarked;
