/** Halts, requests and rosters as people and scripts see them. */
@NullMarked
package org.countersign.core.request;

import org.jspecify.annotations.NullMarked;
