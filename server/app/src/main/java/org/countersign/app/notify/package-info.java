/** Tells people and webhooks that something waits, from an outbox in the database. */
@NullMarked
package org.countersign.app.notify;

import org.jspecify.annotations.NullMarked;
