/** The commands for sandboxes, ceilings and kept storage. */
@NullMarked
package org.countersign.cli.sandbox;

import org.jspecify.annotations.NullMarked;
