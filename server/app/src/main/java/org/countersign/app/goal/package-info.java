/** Goals: kept as chains of the ledger, and carried out as tasks that wait for each other. */
@NullMarked
package org.countersign.app.goal;

import org.jspecify.annotations.NullMarked;
