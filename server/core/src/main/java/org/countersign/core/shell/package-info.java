/** Reads shell commands, and runs none. */
@NullMarked
package org.countersign.core.shell;

import org.jspecify.annotations.NullMarked;
