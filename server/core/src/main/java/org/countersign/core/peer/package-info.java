/** Another team that this one exchanges envelopes with: its card, its keys and its terms. */
@NullMarked
package org.countersign.core.peer;

import org.jspecify.annotations.NullMarked;
