/** The commands with which a person reads, applies and sends envelopes. */
@NullMarked
package org.countersign.cli.quarantine;

import org.jspecify.annotations.NullMarked;
