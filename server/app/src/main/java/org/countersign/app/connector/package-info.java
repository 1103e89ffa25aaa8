/** A team's connectors and their tools, as people see them. */
@NullMarked
package org.countersign.app.connector;

import org.jspecify.annotations.NullMarked;
