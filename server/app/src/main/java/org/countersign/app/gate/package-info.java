/** The checks without a model that come before any review. */
@NullMarked
package org.countersign.app.gate;

import org.jspecify.annotations.NullMarked;
