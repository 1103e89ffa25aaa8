/** The run from which the launcher makes the JVM's ahead-of-time cache. */
@NullMarked
package org.countersign.cli.training;

import org.jspecify.annotations.NullMarked;
