/** What all pages share: the frame, live updates, and text that stays text. */
@NullMarked
package org.countersign.console.page;

import org.jspecify.annotations.NullMarked;
