/** The wrapping keys in the home, and the teams' signing keys that they protect. */
@NullMarked
package org.countersign.app.keys;

import org.jspecify.annotations.NullMarked;
