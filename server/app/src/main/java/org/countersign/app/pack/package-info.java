/** The versions of the pack, as organisations and teams have extended it. */
@NullMarked
package org.countersign.app.pack;

import org.jspecify.annotations.NullMarked;
