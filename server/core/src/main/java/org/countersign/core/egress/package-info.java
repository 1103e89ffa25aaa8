/** Which hosts a sandbox may reach, and why. */
@NullMarked
package org.countersign.core.egress;

import org.jspecify.annotations.NullMarked;
