/** Reserves each model call's worst case, settles it, and reports what was spent. */
@NullMarked
package org.countersign.app.budget;

import org.jspecify.annotations.NullMarked;
