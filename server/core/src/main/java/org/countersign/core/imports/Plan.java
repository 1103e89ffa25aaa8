package org.countersign.core.imports;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.schedule.Timing;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.team.Applied;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What an import would do to a team, and what it leaves out and why. Readers fill it in. */
public final class Plan {
  private static final int LONGEST_HISTORY = 100_000;

  /** The team stays locked while they are written, also against a halt. */
  private static final int MOST_AT_ONCE = 2000;

  /** Each is a request, and a team has room for 200 that wait. */
  private static final int MOST_ROLES = 100;

  /** A piece, and where it comes from. */
  public record Step(Item from, Piece piece) {}

  private final Tool tool;
  private final Destination into;
  private final ImportOptions options;
  private final Map<Item, Set<String>> imported = new LinkedHashMap<>();
  private final Set<Map.Entry<Item, String>> skipped = new LinkedHashSet<>();
  private final Set<Item> mentioned = new HashSet<>();
  private final List<String> problems = new ArrayList<>();
  private final Map<String, Step> steps = new LinkedHashMap<>();
  private final Map<String, Long> counts = new HashMap<>();
  private TeamDocument team;
  private TeamSpec policy;
  private boolean changesTeam;

  private Plan(Tool tool, Destination into, ImportOptions options) {
    this.tool = tool;
    this.into = into;
    this.options = options;
    team = into.team();
    try {
      policy = team.policy();
    } catch (Misfit misfit) {
      throw misfit.refusal();
    }
  }

  /** Refuses files that hold nothing of this tool, and settings that cannot be read. */
  public static Plan of(Tool tool, Sources sources, ImportOptions options, Destination into) {
    if (options.zone() != null) {
      var _ = Timing.parse("@daily", options.zone());
    }
    Plan plan = new Plan(tool, into, options);
    switch (tool) {
      case WOUF -> new WoufFolder(plan, sources).read();
      case AGENTTEAMS -> AgentteamsLedger.readAll(plan, sources);
      case WORC -> WorcConfig.readAll(plan, sources);
      case AWF -> AwfSpec.read(plan, sources);
      case COUNTERSIGN -> ExportedTeam.read(plan, sources);
    }
    Set<String> read = plan.mentioned.stream().map(Item::file).collect(Collectors.toSet());
    if (read.isEmpty()) {
      throw empty(tool);
    }
    List<String> paths = sources.paths();
    for (int at = 0; at < paths.size(); at++) {
      String path = paths.get(at);
      boolean holdsOthers =
          path.endsWith("/") && at + 1 < paths.size() && paths.get(at + 1).startsWith(path);
      if (!holdsOthers && !read.contains(path)) {
        plan.skip(Item.whole(path), Why.NOT_READ);
      }
    }
    return plan;
  }

  /** {@code objection} says why a piece does not fit into the team, where only a server knows. */
  public static Plan of(
      String file,
      ExportPart part,
      Destination into,
      BiFunction<Piece, TeamSpec, Optional<String>> objection) {
    Plan plan = new Plan(Tool.COUNTERSIGN, into, ImportOptions.NONE);
    new ExportedTeam(plan, file, objection).read(part);
    return plan;
  }

  public static Refusal empty(Tool tool) {
    return Refusal.badInput(
        "import-empty",
        "There is no file of %s in it.".formatted(tool.word()),
        "Check the tool's name and the path.");
  }

  public boolean changesTeam() {
    return changesTeam;
  }

  public TeamDocument team() {
    return team;
  }

  public List<Step> steps() {
    return List.copyOf(steps.values());
  }

  public List<String> problems() {
    return problems.stream().map(ScreenedText::withoutSecrets).toList();
  }

  private List<ImportReport.Imported> imported() {
    return imported.entrySet().stream()
        .map(each -> {
          Item item = each.getKey().screened();
          return new ImportReport.Imported(item.file(), item.key(), List.copyOf(each.getValue()));
        })
        .toList();
  }

  private List<ImportReport.Skipped> skipped() {
    return skipped.stream()
        .map(each -> {
          Item item = each.getKey().screened();
          return new ImportReport.Skipped(
              item.file(), item.key(), ScreenedText.withoutSecrets(each.getValue()));
        })
        .toList();
  }

  /** {@code applied} is what a server has made of {@link #team}, if anything. */
  public ImportReport report(boolean dryRun, @Nullable String id, @Nullable Applied applied) {
    return new ImportReport(
        tool,
        dryRun,
        id,
        imported(),
        skipped(),
        problems(),
        applied == null ? List.of() : applied.differences(),
        applied == null ? List.of() : applied.widens(),
        applied == null ? List.of() : applied.missingSecrets(),
        applied == null ? null : applied.waitingRequest());
  }

  Destination into() {
    return into;
  }

  ImportOptions options() {
    return options;
  }

  TeamSpec policy() {
    return policy;
  }

  String repository() {
    return chosen(options.repository(), team.names(TeamDocument.REPOSITORIES));
  }

  /** The wanted one of these names, or else the first. */
  static String chosen(@Nullable String wanted, List<String> names) {
    return names.stream()
        .filter(name -> wanted == null || name.equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(() ->
            Refusal.badInput(
                "import-target-unknown",
                "The team has nothing named %s to import into."
                    .formatted(Printable.quoted(String.valueOf(wanted))),
                "Name one of these: %s.".formatted(String.join(", ", names))));
  }

  void took(Item item, String as) {
    mentioned.add(item);
    imported.computeIfAbsent(item, _ -> new LinkedHashSet<>()).add(as);
  }

  void skip(Item item, String reason) {
    mentioned.add(item);
    skipped.add(Map.entry(item, reason));
  }

  boolean mentions(Item item) {
    return mentioned.contains(item);
  }

  void problem(Place place, String what) {
    mentioned.add(Item.whole(place.file()));
    problems.add(place + ": " + what);
  }

  /** Gives a key of the team file a value, unless it has one. */
  boolean set(Item from, List<String> path, Object value) {
    return set(List.of(from), path, value);
  }

  boolean set(List<Item> from, List<String> path, Object value) {
    JsonNode now = team.get(path);
    if (now.isMissingNode() || now.equals(TeamDocument.text(Destination.ASSUMED))) {
      return replace(from, path, value);
    }
    from.forEach(
        item -> skip(item, now.equals(Json.MAPPER.valueToTree(value)) ? Why.ALREADY : Why.OWN));
    return false;
  }

  /** Adds each entry to a list, which starts as {@code initial} if the team file has none. */
  void extend(Item from, List<String> path, List<String> initial, List<String> entries) {
    Set<String> all =
        new LinkedHashSet<>(
            team.get(path).isMissingNode() ? initial : Values.strings(team.get(path)));
    if (all.addAll(entries) && change(path, Json.MAPPER.valueToTree(all)) == null) {
      took(from, String.join(".", path));
      return;
    }
    for (String entry : entries) {
      JsonNode now = team.get(path);
      List<String> list = new ArrayList<>(now.isMissingNode() ? initial : Values.strings(now));
      if (list.contains(entry)) {
        skip(from, Why.ALREADY);
      } else {
        list.add(entry);
        replace(List.of(from), path, list);
      }
    }
  }

  /** Each change is judged as a whole team file, so that what does not fit is skipped alone. */
  boolean replace(List<Item> from, List<String> path, Object value) {
    JsonNode tree = Json.MAPPER.valueToTree(value);
    String objection = tree.equals(team.get(path)) ? Why.ALREADY : change(path, tree);
    for (Item item : from) {
      if (objection == null) {
        took(item, String.join(".", path));
      } else {
        skip(item, objection);
      }
    }
    return objection == null;
  }

  private @Nullable String change(List<String> path, JsonNode value) {
    if (into.halts()
        .test(
            "setting",
            TeamDocument.yamlOf(Json.MAPPER.createObjectNode().set(path.getLast(), value)))) {
      return Why.SCANNER;
    }
    try {
      TeamDocument changed = team.with(path, value);
      TeamSpec read = changed.policy();
      changed.requireWithin(into.above());
      Repertoire.check(into.pack(), read, "team.yaml");
      team = changed;
      changesTeam = true;
      policy = read;
      return null;
    } catch (Misfit misfit) {
      return unfit(misfit.refusal());
    } catch (Refusal refusal) {
      return unfit(refusal);
    }
  }

  /** Takes a whole team file, under the name that the team has here. */
  void adopt(Item from, TeamDocument theirs) {
    List<String> name = List.of(TeamDocument.NAME);
    team = theirs.with(name, team.get(name));
    policy = team.policy();
    changesTeam = true;
    took(from, "team");
  }

  /** As its submission to the planned team would read it. */
  Brief brief(String text, String file) {
    return new Repertoire(into.pack(), policy.method())
        .read(Printable.storable(text), file, policy.repositories());
  }

  void schedule(Item from, Timing timing, String text, boolean isBrief) {
    if (timing.next(into.now()).isEmpty()) {
      skip(from, "Its time has passed.");
    } else if (text.isBlank()) {
      skip(from, Why.EMPTY);
    } else if (passesScanner(from, isBrief ? "brief" : "reminder", text)) {
      add(
          from,
          new Piece.Reminder(
              timing,
              isBrief
                  ? brief(text, from.file()).text()
                  : Printable.storable(Printable.clip(text, 2000)),
              isBrief));
    }
  }

  /** No finding keeps a halt out. Its reason only loses the lines that hold a secret. */
  void halt(Item from, String identity, String reason) {
    add(
        from,
        new Piece.Stop(
            identity,
            Printable.clip(ScreenedText.of(Printable.storable(reason)).text().strip(), 500)));
  }

  static String unfit(Refusal refusal) {
    return "It does not fit here: %s".formatted(refusal.getMessage());
  }

  boolean add(Item from, Piece piece) {
    if (into.has().test(piece)) {
      skip(from, "It was imported before.");
      return false;
    }
    if (!steps.containsKey(piece.digest())
        && counts.merge(piece.word(), 1L, Long::sum) > room(piece)) {
      skip(
          from,
          piece instanceof Piece.Draft
                  || piece instanceof Piece.Reminder
                  || piece instanceof Piece.Roles
              ? "The team has no room for more of its kind. Confirm or remove some, and import again."
              : "One import takes no more of its kind. Import again for the rest.");
      return false;
    }
    steps.putIfAbsent(piece.digest(), new Step(from.screened(), piece));
    took(from, piece.word());
    return true;
  }

  private long room(Piece piece) {
    return switch (piece) {
      case Piece.Draft _ -> into.roomForDrafts();
      case Piece.Reminder _ -> into.roomForSchedules();
      case Piece.Stop _, Piece.Peering _, Piece.Goal _, Piece.Versions _, Piece.Ledger _ ->
          Long.MAX_VALUE;
      case Piece.Roles _ -> MOST_ROLES;
      case Piece.History _, Piece.Page _ -> MOST_AT_ONCE;
    };
  }

  /** Whether a text may become more than history. If not, the report says so. */
  boolean passesScanner(Item from, String label, String text) {
    boolean halts = into.halts().test(label, text);
    if (halts) {
      skip(from, Why.SCANNER);
    }
    return !halts;
  }

  /** Keeps a text as history, without the lines that hold a secret. A long one is cut in parts. */
  void keep(Item from, String text) {
    keep(from, text, null);
  }

  void keep(Item from, String text, @Nullable String signature) {
    if (text.isBlank()) {
      skip(from, Why.EMPTY);
      return;
    }
    String screened = ScreenedText.of(Printable.storable(text.strip())).text();
    if (ScreenedText.isIncomplete(screened)) {
      skip(from, "Lines on which the scanner halts are left out of its history.");
    }
    for (int start = 0; start < screened.length(); ) {
      int end = screened.indexOf('\n', start + LONGEST_HISTORY);
      end = end < 0 ? screened.length() : end + 1;
      add(from, new Piece.History(screened.substring(start, end), signature));
      start = end;
    }
  }
}
