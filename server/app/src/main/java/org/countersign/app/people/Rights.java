package org.countersign.app.people;

import java.util.Map;
import java.util.Set;
import org.countersign.core.authority.TeamRole;

/**
 * A person's roles at one moment: a hint for what to show, since each act is decided anew.
 *
 * @param teams their roles on each roster that names them, by the team's name
 */
public record Rights(Set<OrganisationRole> roles, Map<String, Set<TeamRole>> teams) {
  public boolean has(OrganisationRole role) {
    return roles.contains(role);
  }

  public Set<TeamRole> in(String team) {
    return teams.getOrDefault(team, Set.of());
  }

  public boolean maySubmitTo(String team) {
    return in(team).contains(TeamRole.LEAD) || in(team).contains(TeamRole.MEMBER);
  }

  /** Whether none of the earlier roles has been taken away. */
  public boolean include(Rights earlier) {
    return roles.containsAll(earlier.roles)
        && earlier.teams.entrySet().stream()
            .allMatch(team -> in(team.getKey()).containsAll(team.getValue()));
  }
}
