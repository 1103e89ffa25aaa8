/** The commands that submit, follow and decide tasks. */
@NullMarked
package org.countersign.cli.task;

import org.jspecify.annotations.NullMarked;
