/** Each team's ledger in the database, and its newest checkpoint outside it. */
@NullMarked
package org.countersign.app.ledger;

import org.jspecify.annotations.NullMarked;
