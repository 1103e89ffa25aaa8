/** The changes that need a person's yes of their own, apart from the commit's approval. */
@NullMarked
package org.countersign.core.danger;

import org.jspecify.annotations.NullMarked;
