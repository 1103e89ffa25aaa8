/** The commands for envelopes. */
@NullMarked
package org.countersign.cli.envelope;

import org.jspecify.annotations.NullMarked;
