/** The commands that move envelopes: the outbox, a pull, and files to carry. */
@NullMarked
package org.countersign.cli.post;

import org.jspecify.annotations.NullMarked;
