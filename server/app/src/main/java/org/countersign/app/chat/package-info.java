/** The chat with the team's lead: its turns, the runs that answer them, and its cards. */
@NullMarked
package org.countersign.app.chat;

import org.jspecify.annotations.NullMarked;
