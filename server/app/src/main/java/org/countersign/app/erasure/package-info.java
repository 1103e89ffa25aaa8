/** Erases texts and people under a clearance, so that every proof still holds. */
@NullMarked
package org.countersign.app.erasure;

import org.jspecify.annotations.NullMarked;
