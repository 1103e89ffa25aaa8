/** Tasks: stores the flow's state, and carries its commands out. */
@NullMarked
package org.countersign.app.task;

import org.jspecify.annotations.NullMarked;
