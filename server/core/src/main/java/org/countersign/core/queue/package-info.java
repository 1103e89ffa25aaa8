/** Which of the jobs that wait get a place to run. */
@NullMarked
package org.countersign.core.queue;

import org.jspecify.annotations.NullMarked;
