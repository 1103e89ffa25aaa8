/** The arithmetic of budgets: what a call can cost at worst, and whether that fits. */
@NullMarked
package org.countersign.core.budget;

import org.jspecify.annotations.NullMarked;
