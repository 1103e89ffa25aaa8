/** The few values that every feature shares. */
@NullMarked
package org.countersign.core;

import org.jspecify.annotations.NullMarked;
