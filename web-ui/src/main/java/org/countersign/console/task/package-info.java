/** One task, and what a person can do about it. */
@NullMarked
package org.countersign.console.task;

import org.jspecify.annotations.NullMarked;
