/** What people read of envelopes, and what they fill in to send one. */
@NullMarked
package org.countersign.core.quarantine;

import org.jspecify.annotations.NullMarked;
