package org.countersign.core.authority;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who is in a team, by the names that the ledger gives them.
 *
 * @param keys each person's SSH keys
 * @param thinned whether one person, acting alone, removed the last approver beside themselves.
 *     That must not make a team of one, or it would end four eyes.
 */
public record Roster(
    Map<String, Set<TeamRole>> members, Map<String, Set<String>> keys, boolean thinned) {
  static final Roster EMPTY = new Roster(Map.of(), Map.of(), false);

  public Set<TeamRole> roles(String person) {
    return members.getOrDefault(person, Set.of());
  }

  public boolean has(String person, TeamRole role) {
    return roles(person).contains(role);
  }

  public Set<String> keysOf(String person) {
    return keys.getOrDefault(person, Set.of());
  }

  public List<String> with(TeamRole role) {
    return members.keySet().stream().filter(person -> has(person, role)).sorted().toList();
  }

  public boolean isTeamOfOne() {
    return members.size() == 1 && !thinned;
  }

  Roster after(Terms.Roles change, String actor, boolean approved) {
    Map<String, Set<TeamRole>> next = new HashMap<>(members);
    Map<String, Set<String>> nextKeys = new HashMap<>(keys);
    next.put(change.person(), Set.copyOf(change.roles()));
    if (change.roles().isEmpty()) {
      next.remove(change.person());
      nextKeys.remove(change.person());
    }
    int approvers = new Roster(next, keys, false).with(TeamRole.APPROVER).size();
    boolean pushedOut =
        !approved && !actor.equals(change.person()) && approvers < with(TeamRole.APPROVER).size();
    return new Roster(
        Map.copyOf(next), Map.copyOf(nextKeys), approvers < 2 && (thinned || pushedOut));
  }

  Roster withKey(String person, String key, boolean present) {
    Set<String> held = new HashSet<>(keysOf(person));
    held.remove(key);
    if (present) {
      held.add(key);
    }
    Map<String, Set<String>> next = new HashMap<>(keys);
    next.put(person, Set.copyOf(held));
    return new Roster(members, Map.copyOf(next), thinned);
  }
}
