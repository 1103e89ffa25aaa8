package org.countersign.console.diff;

import org.countersign.core.Named;

/** How a patch is drawn. */
enum Layout implements Named {
  UNIFIED,
  SIDE_BY_SIDE
}
