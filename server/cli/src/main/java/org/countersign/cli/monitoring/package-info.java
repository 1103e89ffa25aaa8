/** The commands that show metrics and the state of traces and the SIEM. */
@NullMarked
package org.countersign.cli.monitoring;

import org.jspecify.annotations.NullMarked;
