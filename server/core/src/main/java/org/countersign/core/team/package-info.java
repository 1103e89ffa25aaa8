/** The team file: a team's repositories, providers, bots and budget. */
@NullMarked
package org.countersign.core.team;

import org.jspecify.annotations.NullMarked;
