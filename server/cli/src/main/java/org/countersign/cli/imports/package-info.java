/** Moving in from other tools. */
@NullMarked
package org.countersign.cli.imports;

import org.jspecify.annotations.NullMarked;
