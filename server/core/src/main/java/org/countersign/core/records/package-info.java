/** The read record and retention periods, as the API shows them. */
@NullMarked
package org.countersign.core.records;

import org.jspecify.annotations.NullMarked;
