/** What the red team reports. */
@NullMarked
package org.countersign.core.redteam;

import org.jspecify.annotations.NullMarked;
