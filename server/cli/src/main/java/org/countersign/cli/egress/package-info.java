/** The command that explains a network rule. */
@NullMarked
package org.countersign.cli.egress;

import org.jspecify.annotations.NullMarked;
