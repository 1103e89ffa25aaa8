/** Each ledger's newest checkpoint, in the cluster. */
@NullMarked
package org.countersign.kubernetes.checkpoint;

import org.jspecify.annotations.NullMarked;
