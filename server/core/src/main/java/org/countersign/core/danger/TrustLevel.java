package org.countersign.core.danger;

import org.countersign.core.Named;

/** Whether deletions, renames and changes to dependencies need a person. */
public enum TrustLevel implements Named {
  AUTO,
  STRICT
}
