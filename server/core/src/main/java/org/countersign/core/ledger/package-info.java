/** A ledger's formats: entries, chains, the Merkle tree and checkpoints. */
@NullMarked
package org.countersign.core.ledger;

import org.jspecify.annotations.NullMarked;
