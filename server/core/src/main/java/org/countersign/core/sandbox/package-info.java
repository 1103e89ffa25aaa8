/** What a sandbox holds and how it ends, for every runner. */
@NullMarked
package org.countersign.core.sandbox;

import org.jspecify.annotations.NullMarked;
