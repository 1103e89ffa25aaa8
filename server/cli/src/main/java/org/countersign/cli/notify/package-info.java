/** Mail, webhooks and their deliveries. */
@NullMarked
package org.countersign.cli.notify;

import org.jspecify.annotations.NullMarked;
