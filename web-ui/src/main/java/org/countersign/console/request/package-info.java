/** Waivers, clearances, grants and changes: asking for them, deciding, and what came of it. */
@NullMarked
package org.countersign.console.request;

import org.jspecify.annotations.NullMarked;
