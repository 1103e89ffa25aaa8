package org.countersign.core.brief;

import org.countersign.core.Named;

/** The kind of work that a brief orders. It picks the bot, the tier and the number of reviews. */
public enum BriefClass implements Named {
  MECHANICAL,
  STANDARD,
  COMPLEX,
  SECURITY,
  ANALYSIS,
  DECISION,
  PLAN;

  /** Whether the work ends in a commit. */
  public boolean writes() {
    return switch (this) {
      case MECHANICAL, STANDARD, COMPLEX, SECURITY -> true;
      case ANALYSIS, DECISION, PLAN -> false;
    };
  }
}
