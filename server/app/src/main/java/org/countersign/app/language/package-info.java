/** The shipped translations. */
@NullMarked
package org.countersign.app.language;

import org.jspecify.annotations.NullMarked;
