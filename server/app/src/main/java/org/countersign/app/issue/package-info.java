/** Turns a forge's labelled issues into drafts, by polling and when its webhook calls. */
@NullMarked
package org.countersign.app.issue;

import org.jspecify.annotations.NullMarked;
