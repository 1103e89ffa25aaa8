/** Signing in by a one-time link, and keeping everyone else out. */
@NullMarked
package org.countersign.console.signin;

import org.jspecify.annotations.NullMarked;
