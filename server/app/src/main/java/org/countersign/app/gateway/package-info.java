/**
 * What the server tells the gateway of a run and hears back, also where that is another process.
 */
@NullMarked
package org.countersign.app.gateway;

import org.jspecify.annotations.NullMarked;
