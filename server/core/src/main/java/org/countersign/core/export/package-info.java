/** A whole ledger as one file, and the verifier that reads it as a stream. */
@NullMarked
package org.countersign.core.export;

import org.jspecify.annotations.NullMarked;
