/** The commands for files: those that the server keeps, and those of a task. */
@NullMarked
package org.countersign.cli.file;

import org.jspecify.annotations.NullMarked;
