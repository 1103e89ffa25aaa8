/** The quarantine, the threads with peers, and writing to a peer. */
@NullMarked
package org.countersign.console.quarantine;

import org.jspecify.annotations.NullMarked;
