/** The tool calls that the guard holds or denies, on their way from a gateway to the ledger. */
@NullMarked
package org.countersign.app.guard;

import org.jspecify.annotations.NullMarked;
