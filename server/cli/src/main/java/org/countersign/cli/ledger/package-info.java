/** The commands with which an auditor searches, exports and verifies a ledger. */
@NullMarked
package org.countersign.cli.ledger;

import org.jspecify.annotations.NullMarked;
