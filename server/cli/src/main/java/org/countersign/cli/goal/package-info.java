/** The commands for goals. */
@NullMarked
package org.countersign.cli.goal;

import org.jspecify.annotations.NullMarked;
