/** The way into the console. */
@NullMarked
package org.countersign.cli.console;

import org.jspecify.annotations.NullMarked;
