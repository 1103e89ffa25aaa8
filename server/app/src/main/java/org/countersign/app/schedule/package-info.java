/** Reminders and recurring briefs. */
@NullMarked
package org.countersign.app.schedule;

import org.jspecify.annotations.NullMarked;
