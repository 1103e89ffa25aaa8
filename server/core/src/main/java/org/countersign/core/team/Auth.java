package org.countersign.core.team;

import org.countersign.core.Named;

/** How a provider is given its secret. */
public enum Auth implements Named {
  /** In the header that its API has for a key. */
  KEY,
  /** As {@code Authorization: Bearer}, whatever the API. */
  BEARER
}
