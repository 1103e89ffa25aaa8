/** Knowledge pages, proposals, and the index that serves search, links and extracts. */
@NullMarked
package org.countersign.app.memory;

import org.jspecify.annotations.NullMarked;
