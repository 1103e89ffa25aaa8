/** The command line's entry point. */
@NullMarked
package org.countersign.cli;

import org.jspecify.annotations.NullMarked;
