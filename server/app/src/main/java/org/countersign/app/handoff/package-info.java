/** Sends briefs to peers, runs theirs, and takes results both ways. */
@NullMarked
package org.countersign.app.handoff;

import org.jspecify.annotations.NullMarked;
