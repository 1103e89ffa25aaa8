/** The chat with the team's lead. */
@NullMarked
package org.countersign.console.chat;

import org.jspecify.annotations.NullMarked;
