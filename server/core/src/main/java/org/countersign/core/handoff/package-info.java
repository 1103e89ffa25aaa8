/** Work that one organisation does for another: a brief goes out, and a change comes back. */
@NullMarked
package org.countersign.core.handoff;

import org.jspecify.annotations.NullMarked;
