/** The command that tries the installation's controls. */
@NullMarked
package org.countersign.cli.redteam;

import org.jspecify.annotations.NullMarked;
