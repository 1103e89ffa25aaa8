/** The advisories that touch a person's repositories, and the registries of the cooldown. */
@NullMarked
package org.countersign.console.dependency;

import org.jspecify.annotations.NullMarked;
