/**
 * What a public authority must account for: who read what, how long it is kept, and a person's
 * data.
 */
@NullMarked
package org.countersign.app.records;

import org.jspecify.annotations.NullMarked;
