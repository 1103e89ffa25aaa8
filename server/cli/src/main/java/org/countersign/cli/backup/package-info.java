/** The commands for backups and for the wrapping keys. */
@NullMarked
package org.countersign.cli.backup;

import org.jspecify.annotations.NullMarked;
