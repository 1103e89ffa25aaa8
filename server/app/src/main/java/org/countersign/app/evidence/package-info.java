/** Makes a merged task's evidence file from its team's ledger. */
@NullMarked
package org.countersign.app.evidence;

import org.jspecify.annotations.NullMarked;
