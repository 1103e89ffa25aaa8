package org.countersign.console.team;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Rights;
import org.countersign.app.people.Roles;
import org.countersign.app.team.Connections;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamForms;
import org.countersign.app.team.Teams;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;

/** The services behind a team's settings. */
@Service
final class TeamDesk {
  final Teams teams;
  final TeamForms forms;
  final SecretChanges secrets;
  final Connections connections;
  private final Requests requests;
  private final Roles roles;

  @Inject
  TeamDesk(
      Teams teams,
      TeamForms forms,
      SecretChanges secrets,
      Connections connections,
      Requests requests,
      Roles roles) {
    this.teams = teams;
    this.forms = forms;
    this.secrets = secrets;
    this.connections = connections;
    this.requests = requests;
    this.roles = roles;
  }

  Rights rights() {
    return roles.of(SignedIn.caller());
  }

  /** A hint for what to draw. The services decide each act themselves. */
  boolean mayChange(String team) {
    return rights().in(team).contains(TeamRole.ADMIN);
  }

  /**
   * One that another has replaced. Somebody else's stays open, for them or an approver to close.
   */
  void withdraw(String team, String id) {
    Caller caller = SignedIn.caller();
    if (requests.get(caller, team, id).actions().contains(RequestView.Action.WITHDRAW)) {
      requests.decline(caller, team, id, "Made again on the current team file.");
    }
  }

  List<RequestView> waiting(String team, Terms.Kind kind) {
    return requests.list(SignedIn.caller(), team, kind, true, Integer.MAX_VALUE).requests();
  }
}
