/** Moving in from other tools, by upload. */
@NullMarked
package org.countersign.console.imports;

import org.jspecify.annotations.NullMarked;
