package org.countersign.core.imports;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.memory.PageText;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;

/** Reads WOUF's {@code .agents} folder, its export, or loose files of either. */
final class WoufFolder {
  private static final Pattern TEAM =
      Pattern.compile("^(?!(?:knowledge|skills|practice|env|flows|federation)/)(?:[^/]+/)*?team/");
  private static final Pattern HEADING = Pattern.compile("(?m)^# +(.+)$");

  private enum Kind {
    CONFIG("[^/]*\\.ini"),
    BOT("bots/[^/]+\\.md"),
    BRIEF("env/lead/[^/]+\\.md|flows/[^/]+/brief\\.md"),
    TRUST("federation/allowed_signers"),
    BOARD("board\\.md"),
    DECISIONS("decisions\\.md"),
    SCHEDULE("schedule\\.md"),
    KNOWLEDGE("knowledge/.+\\.(md|txt)"),
    HISTORY(
        "(tools|secrets)\\.md|(skills|practice|connectors)/.+\\.(md|jsonl?)|(events|logs)/[^/]+\\.jsonl"
            + "|(receipts/|env/goals/)[^/]+\\.json|flows/[^/]+/state\\.json|receipt[^/]*\\.json");

    private final String paths;

    Kind(String paths) {
      this.paths = paths;
    }
  }

  private final Plan plan;
  private final Sources sources;

  WoufFolder(Plan plan, Sources sources) {
    this.plan = plan;
    this.sources = sources;
  }

  /** Not the shipped pack, the quarantine, or the bots' workspaces. */
  static boolean enters(String folder) {
    return inTeam(folder + "/")
            .matches(
                "|(\\.agents|migration|env|env/lead|env/goals|flows/[^/]+|bots|events|logs|receipts|flows|federation|federation/[^/]+)/|(knowledge|skills|practice|connectors)/.*")
        && !Sources.nameOf(folder).equals(".git");
  }

  private static String inTeam(String path) {
    return TEAM.matcher(path).replaceFirst("").replaceFirst("^migration/v1/", "");
  }

  void read() {
    Map<Kind, List<String>> files = sorted();
    Function<Kind, List<String>> all = kind -> files.getOrDefault(kind, List.of());
    String file = configuration(all.apply(Kind.CONFIG));
    Values config = new Values(plan, file, Ini.read(sources.text(file), file));
    WoufBots bots = new WoufBots(plan, config);
    each(all.apply(Kind.BOT), bots::read);
    if (!file.isEmpty()) {
      bots.addShipped();
      String trust = all.apply(Kind.TRUST).stream().findFirst().orElse("");
      new WoufPeers(plan, config, sources).read(trust);
      new WoufSettings(plan, config).read();
    }
    WoufRecords records = new WoufRecords(plan);
    each(all.apply(Kind.BOARD), records::board);
    each(all.apply(Kind.DECISIONS), records::decisions);
    each(all.apply(Kind.SCHEDULE), records::schedule);
    each(all.apply(Kind.BRIEF), new WoufBriefs(plan, records.done())::read);
    each(all.apply(Kind.KNOWLEDGE), this::page);
    each(all.apply(Kind.HISTORY), (path, text) -> plan.keep(Item.whole(path), text));
  }

  /** Beside WOUF's own may lie an old copy, or the {@code desktop.ini} of Windows. */
  private static String configuration(List<String> paths) {
    List<String> named =
        paths.stream().filter(path -> Sources.nameOf(path).equals("config.ini")).toList();
    List<String> candidates = named.isEmpty() ? paths : named;
    if (candidates.size() > 1) {
      throw Sources.ambiguous(candidates);
    }
    return candidates.stream().findFirst().orElse("");
  }

  private Map<Kind, List<String>> sorted() {
    // Beside a team's folder lies the pack that WOUF ships, with bots and skills of its own.
    if (sources.paths().stream().anyMatch(TEAM.asPredicate())) {
      return sorted(TEAM.asPredicate(), WoufFolder::inTeam, false);
    }
    Map<Kind, List<String>> loose = sorted(_ -> true, WoufFolder::inTeam, true);
    // An archive may hold them in a folder of any name.
    return loose.isEmpty()
        ? sorted(_ -> true, path -> inTeam(path.replaceFirst("^[^/]*/", "")), true)
        : loose;
  }

  private Map<Kind, List<String>> sorted(
      Predicate<String> which, UnaryOperator<String> place, boolean byContent) {
    Map<Kind, List<String>> files = new EnumMap<>(Kind.class);
    for (String path : sources.paths().stream().filter(which).toList()) {
      String at = place.apply(path);
      Stream.of(Kind.values())
          .filter(kind -> at.matches("(?i)" + kind.paths))
          .findFirst()
          .or(() ->
              byContent && at.matches("(?i)[^/]+\\.md")
                  ? kindOf(sources.text(path))
                  : Optional.empty())
          .ifPresent(kind -> files.computeIfAbsent(kind, _ -> new ArrayList<>()).add(path));
    }
    return files;
  }

  private static Optional<Kind> kindOf(String text) {
    return WoufBots.isBot(text)
        ? Optional.of(Kind.BOT)
        : Optional.of(Kind.BRIEF).filter(_ -> WoufBriefs.isBrief(text));
  }

  /** One file that cannot be read does not stop the others. */
  private void each(List<String> paths, BiConsumer<String, String> reader) {
    for (String path : paths) {
      try {
        reader.accept(path, sources.text(path));
      } catch (Refusal refusal) {
        plan.skip(Item.whole(path), Plan.unfit(refusal));
      }
    }
  }

  private void page(String path, String text) {
    Item item = Item.whole(path);
    if (text.isBlank() || text.length() > PageText.LONGEST_TEXT) {
      plan.keep(item, text);
      return;
    }
    String title =
        HEADING
            .matcher(text)
            .results()
            .map(found -> found.group(1))
            .findFirst()
            .orElse(Sources.nameOf(path));
    PageText page =
        PageText.typed(
            Printable.clip(title, PageText.LONGEST_TITLE), text, DataClass.INTERNAL, List.of());
    if (plan.passesScanner(item, "page", page.whole())) {
      plan.add(item, new Piece.Page(page));
    }
  }
}
