/** The parts of pages for work across organisations. */
@NullMarked
package org.countersign.console.handoff;

import org.jspecify.annotations.NullMarked;
