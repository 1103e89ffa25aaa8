/** Backups of the whole installation, and its return from one. */
@NullMarked
package org.countersign.app.backup;

import org.jspecify.annotations.NullMarked;
