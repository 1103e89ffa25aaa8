/** Who read what, retention periods, and a person's data. */
@NullMarked
package org.countersign.console.records;

import org.jspecify.annotations.NullMarked;
