/** Proposes a team file from what a repository and the user's set-up hold. */
@NullMarked
package org.countersign.cli.init;

import org.jspecify.annotations.NullMarked;
