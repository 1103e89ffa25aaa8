/** Writing and submitting a brief. */
@NullMarked
package org.countersign.console.brief;

import org.jspecify.annotations.NullMarked;
