package org.countersign.core.goal;

import org.countersign.core.Named;

/** What a person can do to a goal. */
public enum GoalAction implements Named {
  YES,
  EDIT_PLAN,
  REPLAN,
  CANCEL
}
