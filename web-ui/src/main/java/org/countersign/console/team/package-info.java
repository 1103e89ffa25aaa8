/** Making a team, and its settings. */
@NullMarked
package org.countersign.console.team;

import org.jspecify.annotations.NullMarked;
