/** The commands for work across organisations. */
@NullMarked
package org.countersign.cli.handoff;

import org.jspecify.annotations.NullMarked;
