/** Commands that write a team into a repository, and take it out again. */
@NullMarked
package org.countersign.cli.pack;

import org.jspecify.annotations.NullMarked;
