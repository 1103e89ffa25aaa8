package org.countersign.app.chat;

import jakarta.inject.Inject;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.people.Caller;
import org.countersign.app.run.BotRuns;
import org.countersign.app.run.RunLog;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.task.LogPage;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** A person's own chat with the lead. {@link #say} is the only way to start a turn. */
@Service
public final class Chats {
  public static final int LONGEST_MESSAGE = 20_000;

  private static final int MOST_TURNS = 100;
  private static final int MOST_TOPICS = 20;

  /**
   * What a person writes.
   *
   * @param conversation the one to go on with; by default their newest
   * @param fresh whether to start another instead
   * @param falseAlarm an approver's reason to exempt what the scanner finds in it
   */
  public record ChatMessage(
      String message,
      @Nullable UUID conversation,
      @Nullable Boolean fresh,
      @Nullable String falseAlarm) {
    public ChatMessage(String message) {
      this(message, null, null, null);
    }
  }

  private final Database database;
  private final Decisions decisions;
  private final TextScans scans;
  private final BotRuns bots;
  private final Jobs jobs;
  private final RunQueue queue;
  private final Endings endings;
  private final Cards cards;

  @Inject
  Chats(
      Database database,
      Decisions decisions,
      TextScans scans,
      BotRuns bots,
      Jobs jobs,
      RunQueue queue,
      Endings endings,
      Cards cards) {
    this.database = database;
    this.decisions = decisions;
    this.scans = scans;
    this.bots = bots;
    this.jobs = jobs;
    this.queue = queue;
    this.endings = endings;
    this.cards = cards;
  }

  /** What would stop the lead's run is refused now, at no cost. */
  public Turn say(Caller caller, String teamName, ChatMessage said) {
    TeamId id = database.call(caller.organisation(), tx -> Access.team(tx, caller, teamName));
    TeamSpec policy =
        database.call(
            caller.organisation(),
            tx -> {
              decisions.require(
                  decisions.standing(tx, id), caller.actor(), new Act.Submit(Subject.TEAM));
              return decisions.policy(tx, id);
            });
    String message =
        Words.required(
            said.message(),
            "message",
            LONGEST_MESSAGE,
            "Say what you want done, or ask how the work stands.");
    Cast cast = LeadCasting.of(policy);
    bots.requireReady(id, policy, cast);
    TextScans.Scanned scanned = scans.scan(caller, teamName, "message", message);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, id);
          team.require(caller.actor(), new Act.Submit(Subject.TEAM.with(cast.bot().name())));
          if (open(tx, id, caller).isPresent()) {
            throw Refusal.refused(
                "lead-busy",
                "The lead is still answering your last message.",
                "Wait for it, or stop it.");
          }
          var _ = scanned.admit(team, caller, said.falseAlarm());
          UUID turn = UUID.randomUUID();
          tx.update(
              """
              insert into chat_turn (team_id, id, conversation_id, person_id, limits, bot, data_class, state, message, salt, asked_at)
              values (?, ?, ?, ?, ?, ?, ?, 'QUEUED', ?, ?, ?)
              """,
              id.team(),
              turn,
              Boolean.TRUE.equals(said.fresh())
                  ? turn
                  : conversation(tx, id, caller, said.conversation()).orElse(turn),
              caller.person(),
              caller.limits() == null ? null : Json.write(caller.limits()),
              cast.bot().name(),
              LeadCasting.receives(policy, cast).name(),
              message,
              SaltedDigest.newSalt(),
              decisions.now());
          TurnRow row = TurnRow.of(tx, turn);
          team.ledger()
              .append(
                  row.chain(),
                  LeadJobs.ASKED,
                  caller.actor(),
                  Map.of("bot", cast.bot().name(), "digest", row.askedDigest()));
          // Turn 0 puts it before new tasks in the queue, since a person waits.
          jobs.queue(tx, Job.Kind.LEAD, new Job(id, turn, 0));
          return row.view();
        });
  }

  /** Stops the caller's open turn. It sets nothing going, so no halt stands in its way. */
  public Turn stop(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Hold(TeamRole.MEMBER));
          TurnRow turn =
              open(tx, team.id(), caller)
                  .orElseThrow(() ->
                      Refusal.refused(
                          "lead-idle",
                          "The lead is not answering you now.",
                          "There is nothing to stop."));
          endings.end(team, turn.id(), caller.actor(), Turn.State.STOPPED, "");
          return TurnRow.of(tx, turn.id()).view();
        });
  }

  /** One of the caller's conversations: by default the newest. */
  public ChatView get(Caller caller, String teamName, @Nullable UUID wanted) {
    return view(caller, teamName, (tx, team) -> conversation(tx, team, caller, wanted));
  }

  /** What a new conversation starts with. */
  public ChatView blank(Caller caller, String teamName) {
    return view(caller, teamName, (_, _) -> Optional.empty());
  }

  public Turn turn(Caller caller, String teamName, UUID id) {
    return database.call(caller.organisation(), tx -> shown(tx, own(tx, caller, teamName, id)));
  }

  public LogPage logs(Caller caller, String teamName, UUID id, long after) {
    return database.call(
        caller.organisation(), tx -> RunLog.page(tx, own(tx, caller, teamName, id).id(), after));
  }

  private ChatView view(
      Caller caller, String teamName, BiFunction<Tx, TeamId, Optional<UUID>> choice) {
    ChatView talk =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId team = Access.team(tx, caller, teamName);
              Optional<UUID> conversation = choice.apply(tx, team);
              List<Turn> turns =
                  conversation.stream()
                      .flatMap(id ->
                          TurnRow.where(
                              tx,
                              "conversation_id = ? order by position desc limit ?",
                              id,
                              MOST_TURNS)
                              .reversed()
                              .stream())
                      .map(row -> shown(tx, row))
                      .toList();
              return new ChatView(
                  Access.row(tx, team).name(),
                  LeadCasting.nameIn(decisions.policy(tx, team)),
                  conversation.orElse(null),
                  turns,
                  List.of(),
                  topics(tx, team, caller));
            });
    return new ChatView(
        talk.team(),
        talk.lead(),
        talk.conversation(),
        talk.turns(),
        cards.of(caller, talk.team(), talk.turns()),
        talk.conversations());
  }

  private Turn shown(Tx tx, TurnRow row) {
    Turn turn = row.view();
    return turn.state() != Turn.State.QUEUED
        ? turn
        : queue.waiting(tx, turn.id()).map(wait -> turn.because(wait.reason())).orElse(turn);
  }

  private static List<ChatView.Topic> topics(Tx tx, TeamId team, Caller caller) {
    return tx.list(
        """
        select conversation_id, (select left(message, 200) from chat_turn first where first.id = chat_turn.conversation_id), max(asked_at)
        from chat_turn where team_id = ? and person_id = ? and salt is not null
        group by conversation_id order by max(position) desc limit ?
        """,
        row ->
            new ChatView.Topic(
                row.getObject(1, UUID.class),
                Printable.clip(row.getString(2).replaceAll("\\s+", " "), 80),
                row.getObject(3, OffsetDateTime.class).toInstant()),
        team.team(),
        caller.person(),
        MOST_TOPICS);
  }

  /** A conversation has the id of its first turn. Empty if the caller has none yet. */
  private static Optional<UUID> conversation(
      Tx tx, TeamId team, Caller caller, @Nullable UUID wanted) {
    if (wanted != null) {
      return Optional.of(own(tx, team, caller, wanted).view().conversation());
    }
    return TurnRow.where(
            tx,
            "team_id = ? and person_id = ? and salt is not null order by position desc limit 1",
            team.team(),
            caller.person())
        .stream()
        .findFirst()
        .map(row -> row.view().conversation());
  }

  private static Optional<TurnRow> open(Tx tx, TeamId team, Caller caller) {
    return TurnRow.where(
            tx, "team_id = ? and person_id = ? and ended_at is null", team.team(), caller.person())
        .stream()
        .findFirst();
  }

  private static TurnRow own(Tx tx, Caller caller, String teamName, UUID id) {
    return own(tx, Access.team(tx, caller, teamName), caller, id);
  }

  private static TurnRow own(Tx tx, TeamId team, Caller caller, UUID id) {
    return TurnRow.where(
            tx, "id = ? and team_id = ? and person_id = ?", id, team.team(), caller.person())
        .stream()
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "chat-unknown",
                "You have no such chat in this team.",
                "`countersign lead list` shows yours."));
  }
}
