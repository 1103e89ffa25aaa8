/** All that waits for the person who is signed in. */
@NullMarked
package org.countersign.console.inbox;

import org.jspecify.annotations.NullMarked;
