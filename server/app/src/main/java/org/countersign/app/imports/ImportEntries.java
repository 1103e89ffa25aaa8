package org.countersign.app.imports;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Piece;
import org.countersign.core.imports.Plan;
import org.countersign.core.imports.Tool;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A team's imports, which are entries of its ledger and have no table. */
public record ImportEntries(Ledger ledger, Tx tx, TeamId team) {
  private static final String CHAIN = "imports";
  private static final String PREFIX = "I-";

  List<ImportView.Line> lines() {
    return made().stream().map(this::line).toList();
  }

  String nextId() {
    return PREFIX + (made().size() + 1);
  }

  List<String> ids() {
    return made().stream().map(ImportEntries::idOf).toList();
  }

  List<String> marks(String id) {
    return ledger.chain(tx, team, chain(id)).stream()
        .map(entry -> entry.data().path("mark").asString(""))
        .toList();
  }

  boolean askedFor(@Nullable String request) {
    return made().stream()
        .anyMatch(each -> each.data().path("request").asString("").equals(request));
  }

  /** The chain that has all of an import's texts. */
  public String chainOf(String typed) {
    return chain(idOf(find(typed)));
  }

  ImportView view(String typed) {
    RecordedEntry made = find(typed);
    List<RecordedEntry> chain = ledger.chain(tx, team, chain(idOf(made)));
    String report = chain.getLast().texts().get("report");
    return new ImportView(
        line(made),
        report == null ? null : Json.read(report, ImportReport.class),
        chain.subList(0, chain.size() - 1).stream().map(ImportEntries::kept).toList());
  }

  static void item(
      LockedTeam team,
      Caller caller,
      String id,
      Plan.Step step,
      String mark,
      @Nullable String became) {
    Map<String, String> data =
        new HashMap<>(Map.of("import", id, "what", step.piece().word(), "mark", mark));
    Map<String, String> texts = new HashMap<>(Map.of("from", step.from().toString()));
    if (became != null) {
      data.put("became", became);
    }
    if (step.piece() instanceof Piece.History history) {
      texts.put("text", history.text());
      if (history.signature() != null) {
        data.put("signature", history.signature());
      }
    }
    team.ledger().append(chain(id), "import-item", caller.actor(), data, texts);
  }

  static void finish(LockedTeam team, Caller caller, String id, ImportReport report, int items) {
    team.ledger()
        .append(
            chain(id),
            "import-reported",
            caller.actor(),
            Map.of("import", id),
            Map.of("report", Json.write(report)));
    Map<String, Object> data =
        new HashMap<>(Map.of("import", id, "tool", report.tool().word(), "items", items));
    if (report.waitingRequest() != null) {
      data.put("request", report.waitingRequest());
    }
    team.ledger().append(CHAIN, "import-made", caller.actor(), data);
  }

  private List<RecordedEntry> made() {
    return ledger.chain(tx, team, CHAIN);
  }

  private RecordedEntry find(String typed) {
    return made().stream()
        .filter(each -> idOf(each).equalsIgnoreCase(typed.strip()))
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "import-unknown",
                "The team has no import %s.".formatted(Printable.quoted(typed)),
                "See `countersign import list`."));
  }

  private ImportView.Line line(RecordedEntry made) {
    return new ImportView.Line(
        idOf(made),
        Named.parse(Tool.class, made.data().path("tool").asString()).orElseThrow(),
        People.nameOf(tx, made.actor()),
        made.time(),
        made.data().path("items").asInt());
  }

  private static ImportView.Kept kept(RecordedEntry entry) {
    return new ImportView.Kept(
        entry.index(),
        entry.data().path("what").asString(),
        entry.texts().getOrDefault("from", ""),
        entry.data().path("became").stringValue(null),
        entry.texts().getOrDefault("text", ""),
        entry.data().path("signature").stringValue(null));
  }

  private static String idOf(RecordedEntry made) {
    return made.data().path("import").asString();
  }

  private static String chain(String id) {
    return "import:" + id;
  }
}
