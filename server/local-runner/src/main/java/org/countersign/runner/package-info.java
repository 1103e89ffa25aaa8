/** The local runner: sandboxes made with bubblewrap on the server's own machine. */
@NullMarked
package org.countersign.runner;

import org.jspecify.annotations.NullMarked;
