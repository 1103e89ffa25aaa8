/** Translation. The English text in the source is the key, sentence by sentence. */
@NullMarked
package org.countersign.core.language;

import org.jspecify.annotations.NullMarked;
