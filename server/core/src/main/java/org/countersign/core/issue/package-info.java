/** A forge's issues as drafts, and its webhook's deliveries. */
@NullMarked
package org.countersign.core.issue;

import org.jspecify.annotations.NullMarked;
