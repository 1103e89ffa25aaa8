/** {@code peer}: a team's card and its peers. */
@NullMarked
package org.countersign.cli.peer;

import org.jspecify.annotations.NullMarked;
