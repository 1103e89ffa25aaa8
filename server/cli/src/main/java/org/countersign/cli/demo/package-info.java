/** A sample task from brief to merge, with scripted bots. */
@NullMarked
package org.countersign.cli.demo;

import org.jspecify.annotations.NullMarked;
