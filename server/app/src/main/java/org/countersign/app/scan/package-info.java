/** The scanner on the server: at the gate and on what people write, with the team's exemptions. */
@NullMarked
package org.countersign.app.scan;

import org.jspecify.annotations.NullMarked;
