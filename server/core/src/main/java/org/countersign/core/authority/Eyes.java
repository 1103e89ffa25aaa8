package org.countersign.core.authority;

import java.util.List;
import java.util.Optional;

/** Whether a person may second what was asked, and what the entry then says. Empty means no. */
public final class Eyes {
  private Eyes() {}

  public static Optional<FourEyes> on(Standing standing, Act.Approve approve, String approver) {
    return on(standing, approve.requesters().contains(approver));
  }

  public static Optional<FourEyes> on(Standing standing, Request request, String approver) {
    boolean namesSecondApprover =
        request.terms() instanceof Terms.Roles(var person, var roles)
            && !person.equals(approver)
            && roles.contains(TeamRole.APPROVER)
            && standing.roster().with(TeamRole.APPROVER).equals(List.of(approver));
    // Whoever manages the groups might be this very person.
    boolean ownGroups =
        request.requester().equals(Authority.IDENTITY_PROVIDER)
            && request.terms() instanceof Terms.Roles own
            && own.person().equals(approver);
    return on(standing, ownGroups || request.requester().equals(approver))
        .or(() -> namesSecondApprover ? Optional.of(FourEyes.NO_OTHER_APPROVER) : Optional.empty());
  }

  private static Optional<FourEyes> on(Standing standing, boolean asked) {
    if (!asked) {
      return Optional.of(FourEyes.KEPT);
    }
    if (!standing.rules().fourEyes()) {
      return Optional.of(FourEyes.OFF);
    }
    return standing.roster().isTeamOfOne() ? Optional.of(FourEyes.TEAM_OF_ONE) : Optional.empty();
  }
}
