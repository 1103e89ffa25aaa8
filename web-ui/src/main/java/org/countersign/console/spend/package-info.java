/** What a team has spent, and how its budgets stand. */
@NullMarked
package org.countersign.console.spend;

import org.jspecify.annotations.NullMarked;
