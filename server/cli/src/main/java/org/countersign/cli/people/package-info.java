/** The commands that let people in, and shut them out. */
@NullMarked
package org.countersign.cli.people;

import org.jspecify.annotations.NullMarked;
