/** Checks new dependencies at the gate, and keeps each repository's inventory. */
@NullMarked
package org.countersign.app.dependency;

import org.jspecify.annotations.NullMarked;
