/** Takes over what a team had in another tool. */
@NullMarked
package org.countersign.app.imports;

import org.jspecify.annotations.NullMarked;
