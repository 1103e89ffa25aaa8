/** What a repository's setup command leaves behind, kept for its runs. */
@NullMarked
package org.countersign.app.snapshot;

import org.jspecify.annotations.NullMarked;
