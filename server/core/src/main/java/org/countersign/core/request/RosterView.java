package org.countersign.core.request;

import java.util.List;
import java.util.UUID;
import org.countersign.core.authority.Rules;
import org.countersign.core.authority.TeamRole;

/** A team's people, and how it approves what relaxes a rule. */
public record RosterView(String team, List<Member> members, Rules rules, int openRelaxations) {
  /** One person, with the fingerprints of the SSH keys with which they sign. */
  public record Member(UUID id, String name, List<TeamRole> roles, List<String> keys) {}
}
