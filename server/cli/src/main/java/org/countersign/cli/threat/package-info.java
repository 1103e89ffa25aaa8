/** The commands of threat intelligence. */
@NullMarked
package org.countersign.cli.threat;

import org.jspecify.annotations.NullMarked;
