/** The REST API. Each route calls one service. */
@NullMarked
package org.countersign.app.api;

import org.jspecify.annotations.NullMarked;
