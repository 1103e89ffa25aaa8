package org.countersign.core.authority;

import java.util.Optional;
import java.util.Set;
import org.countersign.core.Refusal;

/** Console, API, command line and jobs all ask here. */
public final class Authority {
  private Authority() {}

  /** Empty means leave. */
  public static Optional<Refusal> decide(Act act) {
    return switch (act) {
      case Act.Read(var roles) -> unless(!roles.isEmpty(), "You are not in this team.");
      case Act.Configure(var roles) -> needs(TeamRole.ADMIN, roles);
      case Act.Direct(var roles) -> needs(TeamRole.LEAD, roles);
      case Act.Approve(var roles) -> needs(TeamRole.APPROVER, roles);
      case Act.Operate(var operator) ->
          unless(operator, "Only the installation's operator may do this.");
      case Act.Merge(var roles, var gaps) -> {
        if (!gaps.isEmpty()) {
          yield Optional.of(
              Refusal.refused(
                  "merge-unproven",
                  "The ledger does not support this merge. " + String.join(" ", gaps),
                  "Ask for changes, so that gate, review and approval run again."));
        }
        yield unless(
            roles.contains(TeamRole.APPROVER), "The person who approved is no longer an approver.");
      }
    };
  }

  /** Returns only with leave. */
  public static void require(Act act) {
    Optional<Refusal> refusal = decide(act);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  private static Optional<Refusal> needs(TeamRole role, Set<TeamRole> held) {
    return unless(held.contains(role), "This needs the team's role " + role.word() + ".");
  }

  private static Optional<Refusal> unless(boolean entitled, String reason) {
    return entitled
        ? Optional.empty()
        : Optional.of(
            new Refusal(
                Refusal.Kind.FORBIDDEN, "role-missing", reason, "Ask someone who has that role."));
  }
}
