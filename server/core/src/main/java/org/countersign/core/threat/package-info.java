/** Threat intelligence: feeds and their readers, advisories, snapshots and signed bundles. */
@NullMarked
package org.countersign.core.threat;

import org.jspecify.annotations.NullMarked;
