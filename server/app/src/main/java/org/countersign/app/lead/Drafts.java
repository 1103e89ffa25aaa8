package org.countersign.app.lead;

import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.lead.DraftRows.Row;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repertoires;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.brief.Brief;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** Briefs that wait for a person, who edits, confirms or drops them. */
@Service
public final class Drafts {
  static final int MOST_OPEN = 50;

  private final Database database;
  private final Decisions decisions;
  private final Submissions submissions;
  private final TextScans scans;
  private final Repertoires repertoires;

  @Inject
  Drafts(
      Database database,
      Decisions decisions,
      Submissions submissions,
      TextScans scans,
      Repertoires repertoires) {
    this.database = database;
    this.decisions = decisions;
    this.submissions = submissions;
    this.scans = scans;
    this.repertoires = repertoires;
  }

  /** Newest first, and at most 200. */
  public List<DraftView> list(Caller caller, String team, boolean endedToo) {
    return read(caller, team, rows -> rows.newest(endedToo));
  }

  /** Those that the lead bot made in one conversation, newest first. */
  public List<DraftView> ofConversation(Caller caller, String team, UUID conversation) {
    return read(caller, team, rows -> rows.of(conversation));
  }

  public DraftView get(Caller caller, String team, String id) {
    return read(caller, team, rows -> List.of(rows.find(id))).getFirst();
  }

  public DraftView make(Asker asker, String text) {
    Caller caller = asker.caller();
    Brief brief = repertoires.read(caller, asker.team(), text, "draft");
    TextScans.Scanned scanned = scans.scan(caller, asker.team(), "brief", brief.text());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, asker.team());
          return add(team, asker, brief, scanned);
        });
  }

  /** In the caller's transaction. */
  public DraftView add(LockedTeam team, Caller caller, Brief brief) {
    return add(
        team,
        Asker.person(caller, team.policy().name()),
        brief,
        scans.scan(team, "brief", brief.text()));
  }

  /** How many more the caller may have open. */
  public static long room(LockedTeam team, Caller caller) {
    return MOST_OPEN - new DraftRows(team.tx(), team.id()).openOf(caller.person());
  }

  private DraftView add(LockedTeam team, Asker asker, Brief brief, TextScans.Scanned scanned) {
    Caller caller = asker.caller();
    team.require(caller.actor(), new Act.Submit(subject(asker.bot())));
    var _ = scanned.admit(team, caller, null);
    DraftRows rows = new DraftRows(team.tx(), team.id());
    if (rows.openOf(caller.person()) >= MOST_OPEN) {
      throw Refusal.refused(
          "too-many-drafts",
          "You have %d open drafts.".formatted(MOST_OPEN),
          "Confirm or drop some of them.");
    }
    DraftView draft = rows.add(asker, brief, decisions.now()).view();
    record(team, caller, "draft-made", draft, by(asker.bot()));
    return draft;
  }

  /** With a {@code revision}, it refuses if somebody else has edited the draft since. */
  public DraftView edit(
      Caller caller, String team, String id, String text, @Nullable Integer revision) {
    return change(caller, null, team, id, text, revision);
  }

  /** The lead bot rewrites only what it drafted in this conversation. */
  DraftView rewrite(Asker asker, String id, String text) {
    return change(asker.caller(), asker.bot(), asker.team(), id, text, null);
  }

  /**
   * Submits it in the caller's name, in the transaction that ends the draft, and so only once. With
   * a {@code revision}, it refuses any other.
   */
  public TaskView confirm(Caller caller, String teamName, String id, @Nullable Integer revision) {
    DraftView seen = get(caller, teamName, id);
    requireOpen(seen, revision);
    if (caller.limits() != null && caller.limits().service()) {
      requireNoIssue(seen);
    }
    return submissions.submit(
        caller,
        teamName,
        seen.brief(),
        seen.id(),
        false,
        null,
        (team, task) -> {
          DraftRows rows = new DraftRows(team.tx(), team.id());
          Row draft = rows.find(id);
          requireTheirs(team, caller, draft);
          requireOpen(draft.view(), seen.revision());
          rows.end(draft, task, decisions.now());
          record(team, caller, "draft-confirmed", seen, Map.of("task", task));
        });
  }

  /** Deletes its text. It sets nothing going, so no halt stands in its way. */
  public DraftView drop(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          DraftRows rows = new DraftRows(tx, team.id());
          Row draft = rows.find(id);
          requireTheirs(team, caller, draft);
          requireOpen(draft.view(), null);
          rows.end(draft, null, decisions.now());
          record(team, caller, "draft-dropped", draft.view(), Map.of());
          return rows.find(id).view();
        });
  }

  private DraftView change(
      Caller caller,
      Asker.@Nullable Bot bot,
      String teamName,
      String id,
      String text,
      @Nullable Integer revision) {
    Brief brief = repertoires.read(caller, teamName, text, "draft");
    TextScans.Scanned scanned = scans.scan(caller, teamName, "brief", brief.text());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Submit(subject(bot)));
          DraftRows rows = new DraftRows(tx, team.id());
          Row draft = rows.find(id);
          requireTheirs(team, caller, draft);
          if (bot != null && !bot.conversation().equals(draft.view().conversation())) {
            throw Refusal.refused(
                "draft-foreign",
                "%s was not drafted in this conversation.".formatted(draft.view().id()),
                "Make a new draft.");
          }
          requireOpen(draft.view(), revision);
          var _ = scanned.admit(team, caller, null);
          rows.rewrite(draft, brief, decisions.now());
          DraftView edited = rows.find(id).view();
          record(team, caller, "draft-edited", edited, by(bot));
          return edited;
        });
  }

  private List<DraftView> read(Caller caller, String team, Function<DraftRows, List<Row>> query) {
    return database.call(
        caller.organisation(),
        tx ->
            query.apply(new DraftRows(tx, Access.team(tx, caller, team))).stream()
                .map(Row::view)
                .toList());
  }

  private static Subject subject(Asker.@Nullable Bot bot) {
    return bot == null ? Subject.TEAM : Subject.TEAM.with(bot.name());
  }

  private static Map<String, String> by(Asker.@Nullable Bot bot) {
    return bot == null ? Map.of() : Map.of("bot", bot.name());
  }

  private static void requireTheirs(LockedTeam team, Caller caller, Row draft) {
    team.require(
        caller.actor(),
        new Act.Hold(caller.person().equals(draft.person()) ? TeamRole.MEMBER : TeamRole.LEAD));
  }

  /** For whatever confirms with no person reading along. */
  static void requireNoIssue(DraftView draft) {
    if (draft.issue() != null) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "person-needed",
          "%s was made of an issue, so only a person can confirm it.".formatted(draft.id()),
          "Do it in the console, or with `countersign draft confirm`.");
    }
  }

  private static void requireOpen(DraftView draft, @Nullable Integer revision) {
    if (draft.state() != DraftView.State.OPEN) {
      throw Refusal.refused(
          "draft-ended",
          draft.task() == null
              ? "%s was dropped.".formatted(draft.id())
              : "%s has already become %s.".formatted(draft.id(), draft.task()),
          "Make a new draft.");
    }
    if (revision != null && revision != draft.revision()) {
      throw Refusal.refused(
          "draft-changed",
          "%s has been edited since you read it.".formatted(draft.id()),
          "Read it again.");
    }
  }

  /** Without its text, which enters the ledger with the task or not at all. */
  private static void record(
      LockedTeam team, Caller caller, String kind, DraftView draft, Map<String, String> more) {
    Map<String, Object> data = new HashMap<>(more);
    data.putAll(Map.of("draft", draft.id(), "revision", draft.revision()));
    team.ledger().append("draft:" + draft.id(), kind, caller.actor(), data);
  }
}
