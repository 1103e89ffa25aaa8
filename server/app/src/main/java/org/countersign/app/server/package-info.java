/** How the server is put together, started and stopped. */
@NullMarked
package org.countersign.app.server;

import org.jspecify.annotations.NullMarked;
