/** A team's people, their roles and signing keys, and its rules for approving. */
@NullMarked
package org.countersign.console.roster;

import org.jspecify.annotations.NullMarked;
