/** The client of the REST API. */
@NullMarked
package org.countersign.cli.client;

import org.jspecify.annotations.NullMarked;
