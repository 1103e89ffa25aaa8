/** A ledger's entries as the API, the command line and the console search and show them. */
@NullMarked
package org.countersign.core.browse;

import org.jspecify.annotations.NullMarked;
