/** Halts, requests, waivers, clearances, grants, the roster and the inbox. */
@NullMarked
package org.countersign.cli.authority;

import org.jspecify.annotations.NullMarked;
