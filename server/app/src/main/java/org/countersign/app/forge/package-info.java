/** Talks to a repository's forge: pull requests, statuses, its own checks and its issues. */
@NullMarked
package org.countersign.app.forge;

import org.jspecify.annotations.NullMarked;
