package org.countersign.core.authority;

import org.countersign.core.Named;

/** What an act that needs a clearance does. */
public enum Effect implements Named {
  MERGE,
  SEND,
  PUBLISH,
  DEPLOY,
  PURCHASE,
  DELETE,
  OVERWRITE,
  RESTORE,
  ERASE
}
