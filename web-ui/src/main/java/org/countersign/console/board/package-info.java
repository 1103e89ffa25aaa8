/** A team's tasks at a glance. */
@NullMarked
package org.countersign.console.board;

import org.jspecify.annotations.NullMarked;
