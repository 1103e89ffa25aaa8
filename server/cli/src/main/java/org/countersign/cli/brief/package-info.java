/** The commands that start and explain a brief. */
@NullMarked
package org.countersign.cli.brief;

import org.jspecify.annotations.NullMarked;
