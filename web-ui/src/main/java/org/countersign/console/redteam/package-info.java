/** The red team's tab of Operations. */
@NullMarked
package org.countersign.console.redteam;

import org.jspecify.annotations.NullMarked;
