/** Streams the teams' ledgers to the operator's SIEM. */
@NullMarked
package org.countersign.app.siem;

import org.jspecify.annotations.NullMarked;
