/** What people are shown of the envelopes on their way. */
@NullMarked
package org.countersign.core.post;

import org.jspecify.annotations.NullMarked;
