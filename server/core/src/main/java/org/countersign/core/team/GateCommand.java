package org.countersign.core.team;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.brief.PathRules;

/** One of a repository's gate commands, by the name that the evidence gives it. */
public record GateCommand(String name, String command) {
  /** The name of the one under the key gate. */
  public static final String DEFAULT = "gate";

  /** A wildcard and an ending. A folder that a worker names so takes nothing from the default. */
  private static final Pattern FOR_FILES = Pattern.compile("(?s)(?=.*[*?]).*[^/]\\.[^/]*");

  public static List<GateCommand> all(RepositorySpec repository) {
    List<GateCommand> all = new ArrayList<>(List.of(new GateCommand(DEFAULT, repository.gate())));
    repository.gates().forEach((name, gate) -> all.add(new GateCommand(name, gate.command())));
    // A repository that the server keeps may have no default one.
    all.removeIf(each -> each.command().isEmpty());
    return all;
  }

  /**
   * Each changed file calls for the commands whose paths have it, or else for the default one. A
   * file that defines the gate may bear on any command, so it calls for all.
   */
  public static List<GateCommand> chosenBy(List<String> changed, RepositorySpec repository) {
    if (changed.isEmpty()
        || changed.stream().anyMatch(PathRules.of(repository.gateFiles())::allows)) {
      return all(repository);
    }
    List<GateCommand> chosen = new ArrayList<>();
    List<String> uncovered = new ArrayList<>(changed);
    repository
        .gates()
        .forEach((name, gate) -> {
          PathRules paths = PathRules.of(gate.paths());
          if (changed.stream().anyMatch(paths::allowsItOrAFolderOf)) {
            chosen.add(new GateCommand(name, gate.command()));
            PathRules folders =
                PathRules.of(
                    gate.paths().stream().filter(FOR_FILES.asMatchPredicate().negate()).toList());
            uncovered.removeIf(path -> paths.allows(path) || folders.allowsItOrAFolderOf(path));
          }
        });
    if (!uncovered.isEmpty() && !repository.gate().isEmpty()) {
      chosen.addFirst(new GateCommand(DEFAULT, repository.gate()));
    }
    return chosen;
  }
}
