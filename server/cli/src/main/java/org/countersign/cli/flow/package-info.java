/** Commands about classes and flows. */
@NullMarked
package org.countersign.cli.flow;

import org.jspecify.annotations.NullMarked;
