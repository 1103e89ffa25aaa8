/** What a commit changes. */
@NullMarked
package org.countersign.console.diff;

import org.jspecify.annotations.NullMarked;
