/** The evidence file, and the rules of a merge that the server and the verifier share. */
@NullMarked
package org.countersign.core.evidence;

import org.jspecify.annotations.NullMarked;
