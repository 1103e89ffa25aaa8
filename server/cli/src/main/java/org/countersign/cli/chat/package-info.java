/** The chat with the team's lead, in a terminal. */
@NullMarked
package org.countersign.cli.chat;

import org.jspecify.annotations.NullMarked;
