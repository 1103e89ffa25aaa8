/** Puts acts to the authority, and records halts, requests and rosters in the ledger. */
@NullMarked
package org.countersign.app.authority;

import org.jspecify.annotations.NullMarked;
