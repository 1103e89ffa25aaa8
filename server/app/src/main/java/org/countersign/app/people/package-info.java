/** Who is calling: people, their tokens and their sign-in links. */
@NullMarked
package org.countersign.app.people;

import org.jspecify.annotations.NullMarked;
