/** The container runner: sandboxes made by Podman or Docker on the server's own machine. */
@NullMarked
package org.countersign.runner.container;

import org.jspecify.annotations.NullMarked;
