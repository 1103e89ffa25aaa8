/** The ledger browser. */
@NullMarked
package org.countersign.console.ledger;

import org.jspecify.annotations.NullMarked;
