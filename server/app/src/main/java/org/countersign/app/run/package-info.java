/** Runs: one bot or one command in one fresh sandbox, and the record of it. */
@NullMarked
package org.countersign.app.run;

import org.jspecify.annotations.NullMarked;
