/** A team's card and its peers: pairing, terms, keys. */
@NullMarked
package org.countersign.console.peer;

import org.jspecify.annotations.NullMarked;
