/** A task as the API, the command line and the console show it. */
@NullMarked
package org.countersign.core.task;

import org.jspecify.annotations.NullMarked;
