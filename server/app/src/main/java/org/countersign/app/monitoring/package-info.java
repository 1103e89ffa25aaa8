/** Metrics, traces and JSON logs. They hold ids, numbers and fixed words, and no content. */
@NullMarked
package org.countersign.app.monitoring;

import org.jspecify.annotations.NullMarked;
