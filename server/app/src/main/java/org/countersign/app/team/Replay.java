package org.countersign.app.team;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.team.Difference;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;
import tools.jackson.databind.JsonNode;

/** The edits that make an outdated change again, on the team file that is in force now. */
record Replay(TeamSpec base, TeamSpec wanted, TeamDocument asked) {
  private static final List<String> SERVICES = List.of(TeamDocument.SERVICES);

  List<Edit> onto(TeamSpec now, TeamDocument current) {
    Set<List<String>> theirs =
        Difference.between(base, now).stream().map(Difference::path).collect(Collectors.toSet());
    Set<Edit> edits = new LinkedHashSet<>();
    for (Difference difference : Difference.between(base, wanted)) {
      List<String> path = difference.path();
      if (difference.isOrder()) {
        String list = path.getFirst();
        asked.names(list).reversed().forEach(name -> edits.add(new Edit.PutFirst(list, name)));
      } else if (isWholeEntry(path)) {
        List<String> entry = path.subList(0, 2);
        boolean touched =
            theirs.stream()
                .anyMatch(other -> other.size() > 2 && other.subList(0, 2).equals(entry));
        edits.add(
            new Edit.Put(
                entry, touched ? TeamDocument.ABSENT : current.get(entry), asked.get(entry)));
      } else {
        edits.add(
            new Edit.Put(
                path,
                theirs.contains(path) ? before(difference) : current.get(path),
                asked.get(path)));
      }
    }
    // A policy has a service only where it is used, so the list of them shows no difference.
    if (!asked.get(SERVICES).isMissingNode()) {
      edits.add(new Edit.Put(SERVICES, TeamDocument.ABSENT, asked.get(SERVICES)));
    }
    return List.copyOf(edits);
  }

  /** Whether the entry that holds this value is added or removed. */
  private boolean isWholeEntry(List<String> path) {
    return TeamDocument.isList(path.getFirst()) && has(base, path) != has(wanted, path);
  }

  private static boolean has(TeamSpec policy, List<String> path) {
    return !TeamDocument.child(Json.MAPPER.valueToTree(policy).path(path.getFirst()), path.get(1))
        .isMissingNode();
  }

  /** A list merges by its items. Anything else that both changed is a clash. */
  private static JsonNode before(Difference difference) {
    String before = difference.before();
    return before == null
        ? TeamDocument.ABSENT
        : before.startsWith("[") ? Json.MAPPER.readTree(before) : Json.MAPPER.nullNode();
  }
}
