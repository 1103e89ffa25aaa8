package org.countersign.app.task;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.brief.Choices;
import org.countersign.core.flow.Event;
import org.countersign.core.handoff.Handed;
import tools.jackson.databind.JsonNode;

/** The entry with which a task begins. It pins the terms that the task's row only copies. */
final class Submitted {
  static final String KIND = "task-submitted";

  private Submitted() {}

  static Map<String, Object> data(Task task, CommitId base) {
    TaskRow row = task.row();
    Map<String, Object> data =
        new HashMap<>(
            Map.of(
                "task",
                row.name(),
                "repository",
                row.repository(),
                "base",
                base.hex(),
                "class",
                row.briefClass().word(),
                "reviews_needed",
                task.treatment().reviews(),
                "pack",
                row.frozen().pack(),
                "flow",
                Sha256.hex(task.pack().flowText(task.treatment().flow())),
                "policy",
                row.frozen().policy()));
    if (!row.choices().equals(Choices.NONE)) {
      data.put("choices", Json.MAPPER.valueToTree(row.choices()));
    }
    if (!switches(row).isEmpty()) {
      data.put("switches", switches(row));
    }
    row.handed().ifPresent(handed -> data.put(Handed.MEMBER, Json.MAPPER.valueToTree(handed)));
    task.reach()
        .ifPresent(reach ->
            data.putAll(Map.of("grant", reach.grant(), "owner", reach.owner().team().toString())));
    return data;
  }

  static Map<String, String> texts(TaskRow row) {
    return Map.of("brief", row.brief(), "paths", Json.write(row.paths().patterns()));
  }

  /** Refuses if the row's terms are not those that the chain has signed. */
  static void requireUnchanged(Task task, List<RecordedEntry> chain) {
    requireTerms(task, chain, texts(task.row()));
  }

  /** For the audit. No step may run on an erased brief, but the ledger accounts for its absence. */
  static void requireUnchangedOrErased(Task task, List<RecordedEntry> chain) {
    boolean erased =
        task.row().brief().isEmpty()
            && chain.stream().anyMatch(entry -> entry.kind().equals("erased"));
    requireTerms(task, chain, erased ? Map.of() : texts(task.row()));
  }

  private static void requireTerms(
      Task task, List<RecordedEntry> chain, Map<String, String> texts) {
    TaskRow row = task.row();
    boolean same =
        !chain.isEmpty()
            && chain.getFirst().texts().equals(texts)
            && matches(row, chain.getFirst(), chain)
            && says(chain.getFirst(), "grant", task.reach().map(Reach::grant).orElse(""))
            && says(
                chain.getFirst(),
                "owner",
                task.reach().map(reach -> reach.owner().team().toString()).orElse(""));
    if (!same || !bases(chain).getLast().equals(row.progress().base().hex())) {
      throw altered("brief, Paths, base, pack or policy", row);
    }
  }

  /** For a reader without the lock, whose row may be older than the chain. */
  static void requireKnownBase(TaskRow row, List<RecordedEntry> chain) {
    if (!bases(chain).contains(row.progress().base().hex())) {
      throw altered("base", row);
    }
  }

  static Refusal altered(String what, TaskRow row) {
    return Refusal.refused(
        "task-altered",
        "The stored %s of %s is not the one on the ledger.".formatted(what, row.name()),
        "The task's row was changed outside the server: restore the database from a backup.");
  }

  private static List<String> bases(List<RecordedEntry> chain) {
    return chain.stream()
        .filter(entry -> Set.of(KIND, "base-moved", Event.WaitEnded.KIND).contains(entry.kind()))
        .map(entry -> entry.data().path("base").asString(""))
        .toList();
  }

  private static boolean matches(TaskRow row, RecordedEntry first, List<RecordedEntry> chain) {
    RecordedEntry withPolicy =
        chain.reversed().stream()
            .filter(entry -> entry.kind().equals("retried"))
            .findFirst()
            .orElse(first);
    return says(first, "repository", row.repository())
        && says(first, "class", row.briefClass().word())
        && row.choices()
            .equals(
                first.data().has("choices")
                    ? Json.MAPPER.treeToValue(first.data().get("choices"), Choices.class)
                    : Choices.NONE)
        && first.data().path("switches").properties().equals(switches(row).properties())
        && row.handed().equals(Handed.in(first))
        && says(first, "pack", row.frozen().pack())
        && says(withPolicy, "policy", row.frozen().policy());
  }

  private static JsonNode switches(TaskRow row) {
    return Json.MAPPER.valueToTree(row.progress().routeOrNone().switches());
  }

  private static boolean says(RecordedEntry entry, String member, String value) {
    return entry.data().path(member).asString("").equals(value);
  }
}
