/** What an operator watches an installation with: its settings and its state. */
@NullMarked
package org.countersign.core.monitoring;

import org.jspecify.annotations.NullMarked;
