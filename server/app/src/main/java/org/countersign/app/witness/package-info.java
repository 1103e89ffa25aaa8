/** Peers cosign each other's checkpoints, and raise an alarm when a ledger forks. */
@NullMarked
package org.countersign.app.witness;

import org.jspecify.annotations.NullMarked;
