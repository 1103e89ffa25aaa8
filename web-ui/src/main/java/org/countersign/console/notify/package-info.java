/** Mail, webhooks, and what could not be delivered. */
@NullMarked
package org.countersign.console.notify;

import org.jspecify.annotations.NullMarked;
