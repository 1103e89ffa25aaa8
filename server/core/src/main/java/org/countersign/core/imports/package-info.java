/** Reads the files of other tools, and plans what a team takes over from them. */
@NullMarked
package org.countersign.core.imports;

import org.jspecify.annotations.NullMarked;
