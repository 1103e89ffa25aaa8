/** Mail and webhooks, as the API shows them. */
@NullMarked
package org.countersign.core.notify;

import org.jspecify.annotations.NullMarked;
