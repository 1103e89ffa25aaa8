/** How each harness is started, and how what it prints and returns is read. */
@NullMarked
package org.countersign.core.harness;

import org.jspecify.annotations.NullMarked;
