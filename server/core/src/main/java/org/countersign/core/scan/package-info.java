/** Finds credentials, personal data, hidden characters and injected instructions in text. */
@NullMarked
package org.countersign.core.scan;

import org.jspecify.annotations.NullMarked;
