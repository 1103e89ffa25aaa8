/** A team's sandboxes, its ceilings and its kept storage. */
@NullMarked
package org.countersign.console.sandbox;

import org.jspecify.annotations.NullMarked;
