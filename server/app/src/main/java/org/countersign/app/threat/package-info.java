/** An organisation's threat snapshots: their settings, refresh, import and look-up. */
@NullMarked
package org.countersign.app.threat;

import org.jspecify.annotations.NullMarked;
