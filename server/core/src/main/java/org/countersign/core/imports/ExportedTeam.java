package org.countersign.core.imports;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.memory.PageText;
import org.countersign.core.schedule.Timing;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamFile;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads what another installation has exported. */
record ExportedTeam(Plan plan, String file, TeamExport export) {
  private static final String TEAM_FILE = "team_file";

  /** What others name comes first. */
  private static final List<String> ORDER =
      List.of("services", "ceiling", "providers", "connectors", "repositories", "bots", "flows");

  static void read(Plan plan, Sources sources) {
    if (sources.paths().size() > 1) {
      throw Sources.ambiguous(sources.paths());
    }
    for (String file : sources.paths()) {
      try {
        JsonNode tree = Json.MAPPER.readTree(sources.text(file));
        if (tree.path("format").asString("").equals(TeamExport.FORMAT)) {
          TeamExport export = Json.MAPPER.treeToValue(tree, TeamExport.class);
          new ExportedTeam(plan, file, export).read();
          JsonNode known = Json.MAPPER.valueToTree(export);
          tree.propertyNames().stream()
              .filter(name -> !known.has(name))
              .forEach(name -> plan.skip(new Item(file, name), Why.NO_COUNTERPART));
        }
      } catch (JacksonException e) {
        throw new Place(file, 0)
            .refusal(
                "import-damaged",
                "this is not a whole export of a team.",
                "Export the team again.");
      }
    }
  }

  private void read() {
    settings();
    each(
        "pages",
        export.pages(),
        (item, edit) -> {
          PageText page = edit.over(null);
          if (plan.passesScanner(item, "page", page.whole())) {
            plan.add(item, new Piece.Page(page));
          }
        });
    each(
        "drafts",
        export.drafts(),
        (item, text) -> {
          if (plan.passesScanner(item, "brief", text)) {
            plan.add(item, new Piece.Draft(plan.brief(text, file)));
          }
        });
    each(
        "schedules",
        export.schedules(),
        (item, timed) ->
            plan.schedule(
                item, Timing.parse(timed.when(), timed.zone()), timed.text(), timed.brief()));
    export
        .halts()
        .forEach(halt -> {
          // Every team numbers its halts from 1, so the id alone does not tell two apart.
          String reason = halt.id() + ": " + halt.text();
          plan.halt(new Item(file, halt.id()), reason, reason);
        });
    export
        .history()
        .forEach(note -> plan.keep(new Item(file, note.id()), note.id() + "\n" + note.text()));
  }

  private void settings() {
    String text = TextFile.normalise(export.teamFile());
    Item whole = new Item(file, TEAM_FILE);
    if (!plan.passesScanner(whole, "setting", text)) {
      plan.problem(new Place(file, 0), "the scanner halts on its team file.");
      return;
    }
    TeamDocument theirs = TeamDocument.of(text, TeamFile.parse(text, TEAM_FILE, null));
    if (plan.into().isNew()) {
      plan.adopt(whole, theirs);
      return;
    }
    Set<String> keys = new LinkedHashSet<>(ORDER);
    TeamDocument.fromYaml(text, TEAM_FILE)
        .propertyNames()
        .forEach(key -> keys.add(key.toLowerCase(Locale.ROOT)));
    for (String key : keys) {
      JsonNode value = theirs.get(List.of(key));
      if (TeamDocument.isList(key)) {
        value.forEach(entry -> {
          String name = TeamDocument.child(entry, TeamDocument.NAME).asString("");
          plan.set(
              new Item(file, key + "." + name), List.of(key, name), theirs.get(List.of(key, name)));
        });
      } else if (!value.isMissingNode()) {
        plan.set(new Item(file, key), List.of(key), value);
      }
    }
  }

  private <T> void each(String key, List<T> all, BiConsumer<Item, T> reader) {
    for (int at = 0; at < all.size(); at++) {
      Item item = new Item(file, key + "." + at);
      try {
        reader.accept(item, all.get(at));
      } catch (Refusal refusal) {
        plan.skip(item, Plan.unfit(refusal));
      }
    }
  }
}
