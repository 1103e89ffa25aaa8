/** A team's own identity among its peers, and pairing with them. */
@NullMarked
package org.countersign.app.peer;

import org.jspecify.annotations.NullMarked;
