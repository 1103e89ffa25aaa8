/** The one way out of a sandbox: tunnels and plain HTTP to listed hosts, and calls to a model. */
@NullMarked
package org.countersign.gateway;

import org.jspecify.annotations.NullMarked;
