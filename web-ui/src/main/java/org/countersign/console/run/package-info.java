/** Runs with their live logs. */
@NullMarked
package org.countersign.console.run;

import org.jspecify.annotations.NullMarked;
