/** Installs the programs that harnesses run. */
@NullMarked
package org.countersign.app.harness;

import org.jspecify.annotations.NullMarked;
