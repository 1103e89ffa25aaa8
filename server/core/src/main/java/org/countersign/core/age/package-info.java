/** The age file format of C2SP, with X25519 keys. */
@NullMarked
package org.countersign.core.age;

import org.jspecify.annotations.NullMarked;
