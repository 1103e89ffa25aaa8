/** How the server is reached, and how people sign in to it: the home's {@code server.conf}. */
@NullMarked
package org.countersign.core.serving;

import org.jspecify.annotations.NullMarked;
