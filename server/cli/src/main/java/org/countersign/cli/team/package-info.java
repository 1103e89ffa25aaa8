/** The commands that set a team up: its file, secrets, repositories and harnesses. */
@NullMarked
package org.countersign.cli.team;

import org.jspecify.annotations.NullMarked;
