/** When reminders and recurring briefs fire. */
@NullMarked
package org.countersign.core.schedule;

import org.jspecify.annotations.NullMarked;
