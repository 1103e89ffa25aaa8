/** Names what stands in the way of work on this machine. */
@NullMarked
package org.countersign.cli.doctor;

import org.jspecify.annotations.NullMarked;
