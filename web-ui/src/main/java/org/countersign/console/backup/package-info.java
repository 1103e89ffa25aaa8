/** The installation's backups, its last restore, and its master keys. */
@NullMarked
package org.countersign.console.backup;

import org.jspecify.annotations.NullMarked;
