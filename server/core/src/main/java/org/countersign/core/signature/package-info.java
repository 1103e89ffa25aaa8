/** Ed25519 keys, and the signed notes, DSSE envelopes and SSH signatures made with them. */
@NullMarked
package org.countersign.core.signature;

import org.jspecify.annotations.NullMarked;
