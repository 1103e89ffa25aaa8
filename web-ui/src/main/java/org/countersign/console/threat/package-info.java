/** The page of threat intelligence. */
@NullMarked
package org.countersign.console.threat;

import org.jspecify.annotations.NullMarked;
