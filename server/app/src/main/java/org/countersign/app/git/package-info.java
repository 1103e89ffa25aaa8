/** A team's repositories: fetching, workspaces, commits, merges and pushes, with no hook run. */
@NullMarked
package org.countersign.app.git;

import org.jspecify.annotations.NullMarked;
