/** The way from no team to a first task. */
@NullMarked
package org.countersign.console.setup;

import org.jspecify.annotations.NullMarked;
