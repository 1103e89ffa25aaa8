/** A person's chat with the team's lead. */
@NullMarked
package org.countersign.core.chat;

import org.jspecify.annotations.NullMarked;
