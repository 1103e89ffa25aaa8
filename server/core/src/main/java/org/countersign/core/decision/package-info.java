/** Choices among options, and who may make them. */
@NullMarked
package org.countersign.core.decision;

import org.jspecify.annotations.NullMarked;
