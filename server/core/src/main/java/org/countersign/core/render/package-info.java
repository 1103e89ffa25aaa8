/** A team as files for people's own agent CLIs, and how those are merged into a repository. */
@NullMarked
package org.countersign.core.render;

import org.jspecify.annotations.NullMarked;
