/** The outbox, and the ways to a team's peers. */
@NullMarked
package org.countersign.console.post;

import org.jspecify.annotations.NullMarked;
