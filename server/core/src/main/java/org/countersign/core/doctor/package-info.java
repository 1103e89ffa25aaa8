/** What the doctor reports. */
@NullMarked
package org.countersign.core.doctor;

import org.jspecify.annotations.NullMarked;
