/** Fields that stand for values of a team file. */
@NullMarked
package org.countersign.console.form;

import org.jspecify.annotations.NullMarked;
