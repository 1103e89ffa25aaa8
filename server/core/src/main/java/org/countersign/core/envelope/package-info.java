/** Signed messages between peers, in WOUF's dialect and in Countersign's. */
@NullMarked
package org.countersign.core.envelope;

import org.jspecify.annotations.NullMarked;
