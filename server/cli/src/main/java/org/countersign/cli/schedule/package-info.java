/** The command {@code schedule}. */
@NullMarked
package org.countersign.cli.schedule;

import org.jspecify.annotations.NullMarked;
