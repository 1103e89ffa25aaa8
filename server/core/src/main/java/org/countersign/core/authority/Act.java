package org.countersign.core.authority;

import java.util.List;
import java.util.Set;

/** Something that needs leave, with the facts that bear on it. */
public sealed interface Act {
  /** See a team and its tasks. */
  record Read(Set<TeamRole> roles) implements Act {}

  /** Change a team's policy, or set a secret. */
  record Configure(Set<TeamRole> roles) implements Act {}

  /** Submit a brief, check a repository, or answer, send back, cancel or retry a task. */
  record Direct(Set<TeamRole> roles) implements Act {}

  /** Say yes to a commit. */
  record Approve(Set<TeamRole> roles) implements Act {}

  /** Touch the installation itself: name its folders and addresses, or install a harness. */
  record Operate(boolean operator) implements Act {}

  /**
   * Push an approved commit.
   *
   * @param approverRoles the roles that the approver holds now
   * @param gaps what the task's signed entries lack for this merge
   */
  record Merge(Set<TeamRole> approverRoles, List<String> gaps) implements Act {}
}
