/** Asks a running installation whether its parts work and its controls hold. */
@NullMarked
package org.countersign.app.doctor;

import org.jspecify.annotations.NullMarked;
