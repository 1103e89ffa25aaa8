/** The commands that fetch a ledger's key and check evidence with it. */
@NullMarked
package org.countersign.cli.evidence;

import org.jspecify.annotations.NullMarked;
