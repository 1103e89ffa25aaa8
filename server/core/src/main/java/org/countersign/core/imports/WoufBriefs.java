package org.countersign.core.imports;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.TeamDocument;

/**
 * Makes a draft of each brief whose task is not done. All briefs are also kept as history.
 *
 * @param done the ids of tasks, in lower case
 */
record WoufBriefs(Plan plan, Set<String> done) {
  private static final Pattern PATHS = Pattern.compile("(?m)^Paths:(.*)$");
  private static final Pattern TASK = Pattern.compile("(?m)^Task:\\h*(\\S+)");
  private static final Pattern DEPENDS =
      Pattern.compile("(?im)^(?:#+\\h*Depends\\h*:?\\h*$|\\**Depends\\**:\\**)");
  private static final Pattern FIELD =
      Pattern.compile(
          "(?im)^(?:#+\\h*)?(Task|Class|Paths|Scout|Research|Egress|Series|Migration|Objective|Acceptance criteria|Scope|Out of scope|Inputs|Constraints|Expected output|Depends|Threat model)\\h*(?::|$)");

  static boolean isBrief(String text) {
    return FIELD
        .matcher(text)
        .results()
        .anyMatch(field -> field.group(1).matches("(?i)Task|Objective"));
  }

  /** In WOUF, two stars before a slash need a folder there. Here they would also match none. */
  static String narrowed(String glob) {
    return glob.replaceAll("(?<=^|/)\\*{2,}/", "*/**/");
  }

  void read(String file, String text) {
    Item whole = Item.whole(file);
    plan.keep(whole, text);
    String name =
        Sources.nameOf(file).equals("brief.md")
            ? Sources.nameOf(file.replaceFirst("/[^/]*$", ""))
            : Sources.nameOf(file);
    String task =
        TASK.matcher(text)
            .results()
            .map(found -> found.group(1))
            .findFirst()
            .orElse(name.replaceFirst("\\.md$", ""));
    if (done.contains(task.toLowerCase(Locale.ROOT))) {
      plan.skip(whole, "Its task is done, so it becomes no draft.");
    } else if (!text.isBlank() && plan.passesScanner(whole, "brief", text)) {
      draft(file, text);
    }
  }

  private void draft(String file, String text) {
    Matcher paths = PATHS.matcher(text);
    boolean limited = paths.find();
    List<String> globs =
        limited
            ? Stream.of(paths.group(1).split(",", -1))
                .map(String::strip)
                .filter(glob -> !glob.isEmpty())
                .map(WoufBriefs::narrowed)
                .toList()
            : List.of();
    String ours =
        globs.isEmpty()
            ? text
            : text.substring(0, paths.start(1))
                + " "
                + String.join(", ", globs)
                + text.substring(paths.end(1));
    // The team's own tasks have ids of the same form, and must not be waited for.
    ours = DEPENDS.matcher(ours).replaceAll("## Waited for in WOUF\n").stripTrailing() + "\n";
    if (FIELD
        .matcher(text)
        .results()
        .noneMatch(field -> field.group(1).equalsIgnoreCase("Paths"))) {
      ours += "\nPaths: **\n";
    }
    if (plan.team().names(TeamDocument.REPOSITORIES).size() > 1) {
      ours += "\nRepository: %s\n".formatted(plan.repository());
    }
    Brief brief = plan.brief(ours, file);
    boolean same =
        globs.isEmpty()
            || (brief.paths().equals(PathRules.of(globs))
                && globs.stream().noneMatch(glob -> glob.matches("(.*/)?\\.?/.*")));
    if (!same) {
      plan.skip(
          Item.whole(file),
          "Its Paths would allow more here than in WOUF, so it becomes no draft.");
      return;
    }
    if (plan.add(Item.whole(file), new Piece.Draft(brief))) {
      FIELD
          .matcher(text)
          .results()
          .map(field -> new Item(file, field.group(1)))
          .forEach(this::tell);
    }
  }

  private void tell(Item field) {
    if (field.key().matches("(?i)Task|Series|Migration|Depends")) {
      plan.skip(field, "It stays in the text without effect, since tasks get new ids here.");
    } else {
      plan.took(field, "draft");
    }
  }
}
