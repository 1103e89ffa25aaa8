/** What a team remembers: its pages, the terms by which things are found, and a run's extract. */
@NullMarked
package org.countersign.core.memory;

import org.jspecify.annotations.NullMarked;
