package org.countersign.core.goal;

import java.util.List;
import org.countersign.core.Named;

/** The classifier's proposal, which binds nobody. */
public record Sizing(Size size, List<String> reasons) {
  /** One task, or several under a goal. */
  public enum Size implements Named {
    BRIEF,
    GOAL
  }
}
