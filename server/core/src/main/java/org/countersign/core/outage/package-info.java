/** What a task does while a model's provider does not serve it. */
@NullMarked
package org.countersign.core.outage;

import org.jspecify.annotations.NullMarked;
