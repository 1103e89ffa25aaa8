/**
 * A flow is data, and its interpreter a pure function from state and event to state and commands.
 */
@NullMarked
package org.countersign.core.flow;

import org.jspecify.annotations.NullMarked;
