/** What an auditor does with a ledger: search it, take it away, and check it against its proofs. */
@NullMarked
package org.countersign.app.audit;

import org.jspecify.annotations.NullMarked;
