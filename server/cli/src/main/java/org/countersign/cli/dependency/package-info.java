/** The command that lists the advisories which touch a person's repositories. */
@NullMarked
package org.countersign.cli.dependency;

import org.jspecify.annotations.NullMarked;
