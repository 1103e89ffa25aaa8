/** The commands about witnesses and forks. */
@NullMarked
package org.countersign.cli.witness;

import org.jspecify.annotations.NullMarked;
