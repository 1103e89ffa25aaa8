/** Setup and gate on a repository's base, so that a broken gate costs no tokens. */
@NullMarked
package org.countersign.app.check;

import org.jspecify.annotations.NullMarked;
