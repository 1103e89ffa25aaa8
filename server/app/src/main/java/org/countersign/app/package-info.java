/** The server's services. Each package below is one feature. */
@NullMarked
package org.countersign.app;

import org.jspecify.annotations.NullMarked;
