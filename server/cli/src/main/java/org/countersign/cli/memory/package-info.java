/** Search, links, knowledge pages and proposals. */
@NullMarked
package org.countersign.cli.memory;

import org.jspecify.annotations.NullMarked;
