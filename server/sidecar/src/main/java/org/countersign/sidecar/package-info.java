/** What runs beside a bot in its pod, and the wire between it and the server. */
@NullMarked
package org.countersign.sidecar;

import org.jspecify.annotations.NullMarked;
