/** The page of people, their invitations, and one's own API token. */
@NullMarked
package org.countersign.console.people;

import org.jspecify.annotations.NullMarked;
