/** The doctor and the integrity of the installation, for the operator. */
@NullMarked
package org.countersign.console.doctor;

import org.jspecify.annotations.NullMarked;
