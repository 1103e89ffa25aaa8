/** Teams: their policy, their people's roles and their secrets. */
@NullMarked
package org.countersign.app.team;

import org.jspecify.annotations.NullMarked;
