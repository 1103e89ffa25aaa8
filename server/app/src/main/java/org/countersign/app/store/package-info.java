/** PostgreSQL: migrations, and transactions that see one organisation. */
@NullMarked
package org.countersign.app.store;

import org.jspecify.annotations.NullMarked;
