/** The state of metrics, logs, traces and the stream to the SIEM. */
@NullMarked
package org.countersign.console.monitoring;

import org.jspecify.annotations.NullMarked;
