/** The one place that decides whether an act may happen. */
@NullMarked
package org.countersign.core.authority;

import org.jspecify.annotations.NullMarked;
