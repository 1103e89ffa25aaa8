package org.countersign.core.brief;

import org.countersign.core.Named;

/** The pack's kinds of work. A team's own class counts as one of them. */
public enum BriefClass implements Named {
  MECHANICAL,
  STANDARD,
  COMPLEX,
  SECURITY,
  BUGFIX,
  DOCUMENT,
  ANALYSIS,
  AUDIT,
  DECISION,
  PLAN;

  /** Whether the work ends in a commit. */
  public boolean writes() {
    return switch (this) {
      case MECHANICAL, STANDARD, COMPLEX, SECURITY, BUGFIX, DOCUMENT -> true;
      case ANALYSIS, AUDIT, DECISION, PLAN -> false;
    };
  }
}
