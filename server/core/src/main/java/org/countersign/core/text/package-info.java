/** Text as people save and type it, and text that is safe to show. */
@NullMarked
package org.countersign.core.text;

import org.jspecify.annotations.NullMarked;
