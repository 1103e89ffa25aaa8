/** Tries the installation's controls with scripted bots, on throw-away teams and own canaries. */
@NullMarked
package org.countersign.app.redteam;

import org.jspecify.annotations.NullMarked;
