/** The first page: what waits, runs, costs and was refused. */
@NullMarked
package org.countersign.console.overview;

import org.jspecify.annotations.NullMarked;
