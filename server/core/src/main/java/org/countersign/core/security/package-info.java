/** When a security verdict is called for, what is checked, and what the findings come to. */
@NullMarked
package org.countersign.core.security;

import org.jspecify.annotations.NullMarked;
