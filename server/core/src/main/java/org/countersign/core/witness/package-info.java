/** How one team vouches for another's ledger: C2SP cosignatures, and the proof of a fork. */
@NullMarked
package org.countersign.core.witness;

import org.jspecify.annotations.NullMarked;
