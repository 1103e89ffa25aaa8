package org.countersign.app.task;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.decision.DecisionRows;
import org.countersign.app.memory.Index;
import org.countersign.app.memory.Proposals;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Frozen;
import org.countersign.core.decision.Ballot;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.flow.Progress;
import org.countersign.core.handoff.Handed;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** Keeps each task, its decisions, and its receipt once it is finished, in its team's memory. */
public final class Receipts {
  private static final int BATCH = 512;
  private static final int MOST_FILES = 200;
  private static final int LONGEST_TITLE = 200;

  /** Tasks without their item. The offset keeps each look-up apart. */
  private static final String MISSING =
      """
      select id, number, not erased and (state = 'MERGED' or state = 'READY' and progress::json ->> 'head' is null)
          and not exists (select from memory_item m where m.id = 'T-' || task.number and kind = 'RECEIPT' and m.team_id = task.team_id offset 0)
        or brief <> ''
          and not exists (select from memory_item m where m.id = 'T-' || task.number and kind = 'TASK' and m.team_id = task.team_id offset 0)
      from task where team_id = ? and number > ? and number <= ?
      """;

  private Receipts() {}

  /** Call it with each change of a task, before its next job is queued. */
  static void follow(Tx tx, Task task, Progress before) {
    TaskRow row = task.row();
    Index index = new Index(tx, task.team());
    Progress now = row.progress();
    if (row.turn() == 0) {
      index.put(briefOf(tx, task.team(), row));
    }
    if (isFinished(now) && !isFinished(before)) {
      index.put(receiptOf(tx, task.team(), row, filesOf(tx, List.of(row.id()))));
    } else if (isFinished(before) && !isFinished(now)) {
      index.remove(Item.Kind.RECEIPT, row.name());
    }
  }

  /** Only what has been decided is remembered, with the class of its task. */
  public static void follow(Tx tx, TeamId team, DecisionView decision) {
    Index index = new Index(tx, team);
    if (decision.state() != DecisionView.State.DECIDED) {
      index.remove(Item.Kind.DECISION, decision.id());
      return;
    }
    Item task = briefOf(tx, team, Task.find(tx, team, decision.task()).row());
    DecisionView.Advice advice = decision.advice();
    String grounds =
        advice != null && Objects.equals(decision.chosen(), advice.option())
            ? "\n" + advice.reason() + "\n" + advice.risk()
            : "";
    String title = titleOf(decision.question());
    String rest = title.equals(decision.question().strip()) ? "" : "\n\n" + decision.question();
    index.put(
        new Item(
            Item.Kind.DECISION,
            decision.id(),
            title,
            (decision.answer() + grounds).strip() + rest,
            task.dataClass(),
            task.repository(),
            task.paths(),
            task.id(),
            decision.updatedAt()));
  }

  static void keepFiles(Tx tx, UUID task, List<String> changed) {
    tx.update(
        "insert into task_files (task_id, paths) values (?, ?) on conflict (organisation_id, task_id) do update set paths = excluded.paths",
        task,
        changed.stream().limit(MOST_FILES).map(ScreenedText::path).toArray(String[]::new));
  }

  static void erase(Tx tx, TeamId team, TaskRow row, boolean withBrief) {
    Index index = new Index(tx, team);
    index.erase(Item.Kind.RECEIPT, row.name());
    if (withBrief) {
      index.remove(Item.Kind.TASK, row.name());
    }
    new DecisionRows(tx, team)
        .ofTask(row.name())
        .forEach(each -> index.erase(Item.Kind.DECISION, each.id()));
    tx.update("delete from task_files where task_id = ?", row.id());
    Proposals.eraseOfTask(tx, team, row.name());
  }

  /**
   * Indexes what is missing of the next tasks after this number, and gives the number at which to
   * go on. That is what an earlier release has left.
   */
  public static OptionalInt catchUp(Tx tx, TeamId team, int after) {
    Index index = new Index(tx, team);
    index.lock();
    List<UUID> missing =
        tx.list(
            "select id from (%s) tasks (id, number, missing) where missing".formatted(MISSING),
            row -> row.getObject(1, UUID.class),
            team.team(),
            after,
            after + BATCH);
    if (!missing.isEmpty()) {
      Map<UUID, List<String>> files = filesOf(tx, missing);
      List<TaskRow> rows =
          tx.em()
              .createQuery("from TaskRow where id in :ids order by number", TaskRow.class)
              .setParameter("ids", missing)
              .getResultList();
      tx.em().clear();
      List<Item> items = new ArrayList<>();
      for (TaskRow row : rows) {
        items.add(briefOf(tx, team, row));
        if (isFinished(row.progress()) && !row.isErased()) {
          items.add(receiptOf(tx, team, row, files));
        }
      }
      index.addMissing(items);
    }
    boolean more =
        tx.one(
            "select tasks_submitted > ? from team where id = ?",
            row -> row.getBoolean(1),
            after + BATCH,
            team.team());
    return more ? OptionalInt.of(after + BATCH) : OptionalInt.empty();
  }

  static Item briefOf(Tx tx, TeamId team, TaskRow row) {
    // A goal's task waits for others that its brief does not name, and must learn what they found.
    String text =
        Stream.concat(
                Stream.of(row.brief()),
                row.choices().orderingOrPlain().depends().stream()
                    .filter(id -> !IndexTerms.ids(row.brief()).contains(id)))
            .collect(Collectors.joining("\n"));
    return item(tx, team, row, Item.Kind.TASK, text, row.paths().patterns(), row.createdAt());
  }

  private static Item receiptOf(Tx tx, TeamId team, TaskRow row, Map<UUID, List<String>> files) {
    return item(
        tx,
        team,
        row,
        Item.Kind.RECEIPT,
        Objects.requireNonNullElse(row.progress().summary(), ""),
        files.getOrDefault(row.id(), row.paths().patterns()),
        row.updatedAt());
  }

  private static Item item(
      Tx tx,
      TeamId team,
      TaskRow row,
      Item.Kind kind,
      String text,
      List<String> paths,
      Instant at) {
    TeamSpec policy = Frozen.read(tx, team, row.frozen().policy(), TeamSpec.class);
    return new Item(
        kind,
        row.name(),
        titleOf(row.objective()),
        text,
        row.choices().dataIn(policy.repository(row.repository())),
        row.repository(),
        paths,
        null,
        at,
        row.foreign().map(Handed::peer).orElse(null));
  }

  private static String titleOf(String text) {
    return Printable.clip(text.strip().replaceAll("\\s+", " "), LONGEST_TITLE);
  }

  /** A task that has nothing to merge ends ready. Advice is no result: a person may overrule it. */
  private static boolean isFinished(Progress progress) {
    return progress.state() == TaskState.MERGED
        || (progress.state() == TaskState.READY
            && progress.head() == null
            && Ballot.read(Objects.requireNonNullElse(progress.summary(), "")).pick() == null);
  }

  private static Map<UUID, List<String>> filesOf(Tx tx, List<UUID> tasks) {
    return tx
        .list(
            "select task_id, paths from task_files where task_id = any (?)",
            row ->
                Map.entry(
                    row.getObject(1, UUID.class), List.of((String[]) row.getArray(2).getArray())),
            (Object) tasks.toArray(UUID[]::new))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
