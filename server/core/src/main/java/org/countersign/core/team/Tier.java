package org.countersign.core.team;

import org.countersign.core.Named;

/** How capable a model is, from the weakest to the strongest. */
public enum Tier implements Named {
  LIGHT,
  MID,
  STRONG
}
