/** How the console is served: its servlet, style sheets and response headers. */
@NullMarked
package org.countersign.console.shell;

import org.jspecify.annotations.NullMarked;
