/** What outlives a sandbox or stands above it: kept storage, and the organisation's ceiling. */
@NullMarked
package org.countersign.app.sandbox;

import org.jspecify.annotations.NullMarked;
