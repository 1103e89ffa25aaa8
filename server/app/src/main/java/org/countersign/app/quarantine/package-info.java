/** Holds what peers send until a person applies it, and sends what a person writes. */
@NullMarked
package org.countersign.app.quarantine;

import org.jspecify.annotations.NullMarked;
