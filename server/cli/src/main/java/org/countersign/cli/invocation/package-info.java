/** What every command is given: options, environment, input and output. */
@NullMarked
package org.countersign.cli.invocation;

import org.jspecify.annotations.NullMarked;
