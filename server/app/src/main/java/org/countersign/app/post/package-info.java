/** Stores envelopes, and carries them to and from peers by mailbox, HTTPS or file. */
@NullMarked
package org.countersign.app.post;

import org.jspecify.annotations.NullMarked;
