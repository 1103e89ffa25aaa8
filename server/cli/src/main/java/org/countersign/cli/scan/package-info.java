/** The command that scans files. */
@NullMarked
package org.countersign.cli.scan;

import org.jspecify.annotations.NullMarked;
