/** What the lead proposes to a person. */
@NullMarked
package org.countersign.core.lead;

import org.jspecify.annotations.NullMarked;
