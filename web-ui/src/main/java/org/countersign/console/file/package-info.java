/** The files that the server keeps, and how a file is chosen and shown. */
@NullMarked
package org.countersign.console.file;

import org.jspecify.annotations.NullMarked;
