/** The page of reminders and recurring briefs. */
@NullMarked
package org.countersign.console.schedule;

import org.jspecify.annotations.NullMarked;
