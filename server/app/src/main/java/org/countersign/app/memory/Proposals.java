package org.countersign.app.memory;

import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Ids;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.Proposed;
import org.countersign.core.request.InboxItem;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** What bots propose to remember. It is scanned, and waits here until a person decides. */
@Service
public final class Proposals {
  static final int MOST_WAITING = 50;
  private static final String CHAIN = "memory";

  private record Row(Proposed proposed, UUID person) {
    /** A lead may decide on all, and a member on what was proposed in their own work. */
    TeamRole deciderRole(Caller caller) {
      return person.equals(caller.person()) ? TeamRole.MEMBER : TeamRole.LEAD;
    }
  }

  /**
   * Where a proposal comes from.
   *
   * @param person for whom the bot worked
   */
  public record Source(UUID person, @Nullable String bot, @Nullable String task) {}

  private final Database database;
  private final Decisions decisions;
  private final TextScans scans;
  private final Pages pages;

  @Inject
  Proposals(Database database, Decisions decisions, TextScans scans, Pages pages) {
    this.database = database;
    this.decisions = decisions;
    this.scans = scans;
    this.pages = pages;
  }

  /** Refuses what the scanner halts on. What waits already is not proposed twice. */
  public Proposed propose(TeamId teamId, Source source, PageText content) {
    return database.call(
        teamId.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, teamId);
          Caller person = new Caller(teamId.organisation(), source.person());
          Subject subject = subject(source.task(), source.bot());
          team.require(
              person.actor(),
              source.task() == null ? new Act.Submit(subject) : new Act.Proceed(subject));
          List<String> flags = scans.scan(team, Pages.LABEL, content.whole()).admitFromBot(team);
          List<Row> waiting = rows(tx, teamId);
          Optional<Proposed> same =
              waiting.stream()
                  .map(Row::proposed)
                  .filter(other -> other.content().equals(content))
                  .findFirst();
          if (same.isPresent()) {
            return same.get();
          }
          if (waiting.size() >= MOST_WAITING) {
            throw Refusal.refused(
                "too-many-proposals",
                "%d proposals wait already.".formatted(MOST_WAITING),
                "A person must confirm or decline some first.");
          }
          Proposed proposed =
              new Proposed(
                  Ids.fresh("M"), content, source.bot(), source.task(), flags, decisions.now());
          tx.update(
              "insert into memory_proposal (team_id, id, proposal, task, person_id, proposed_at) values (?, ?, ?, ?, ?, ?)",
              teamId.team(),
              proposed.id(),
              Json.write(proposed),
              source.task(),
              source.person(),
              proposed.at());
          team.ledger()
              .append(
                  CHAIN,
                  "memory-proposed",
                  source.bot() == null ? person.actor() : "bot:" + source.bot(),
                  data(proposed));
          return proposed;
        });
  }

  public Proposed.Waiting list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx ->
            new Proposed.Waiting(
                rows(tx, Access.team(tx, caller, teamName)).stream().map(Row::proposed).toList()));
  }

  /** Makes a page of it, with the person's edits. */
  public PageView confirm(Caller caller, String teamName, String id, PageEdit edit) {
    PageText content =
        edit.over(
            database
                .call(
                    caller.organisation(),
                    tx -> toDecide(decisions.lock(tx, caller, teamName), caller, id))
                .content());
    TextScans.Scanned scanned = scans.scan(caller, teamName, Pages.LABEL, content.whole());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Proposed proposed = toDecide(team, caller, id);
          team.require(caller.actor(), new Act.Submit(subject(proposed.task(), proposed.bot())));
          Pages.requireMayClassify(
              team, caller, proposed.content().dataClass(), content.dataClass());
          scanned.admit(team, caller, edit.falseAlarm());
          delete(team, proposed);
          return pages.add(team, caller, PageView.Change.CONFIRMED, content, data(proposed));
        });
  }

  /** Its text goes at once. */
  public Proposed decline(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Proposed proposed = toDecide(team, caller, id);
          delete(team, proposed);
          team.ledger().append(CHAIN, "memory-declined", caller.actor(), data(proposed));
          return proposed;
        });
  }

  public static List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, Caller caller) {
    return rows(tx, team).stream()
        .filter(row ->
            Authority.decide(
                    standing,
                    caller.actor(),
                    new Act.Hold(row.deciderRole(caller)),
                    row.proposed().at())
                .isEmpty())
        .map(Row::proposed)
        .map(each ->
            new InboxItem(
                InboxItem.Need.CONFIRM_MEMORY,
                teamName,
                each.id(),
                each.content().title(),
                each.at()))
        .toList();
  }

  public static void eraseOfTask(Tx tx, TeamId team, String task) {
    tx.update("delete from memory_proposal where team_id = ? and task = ?", team.team(), task);
  }

  private static Proposed toDecide(LockedTeam team, Caller caller, String typed) {
    team.require(caller.actor(), new Act.Hold(TeamRole.MEMBER));
    Row row =
        rows(team.tx(), team.id()).stream()
            .filter(each -> each.proposed().id().equals(Ids.asTyped(typed)))
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "proposal-unknown",
                    "No proposal %s waits. Somebody may have decided on it."
                        .formatted(Printable.quoted(typed)),
                    "See `countersign page proposals`."));
    team.require(caller.actor(), new Act.Hold(row.deciderRole(caller)));
    return row.proposed();
  }

  private static void delete(LockedTeam team, Proposed proposed) {
    team.tx()
        .update(
            "delete from memory_proposal where team_id = ? and id = ?",
            team.id().team(),
            proposed.id());
  }

  private static List<Row> rows(Tx tx, TeamId team) {
    return tx.list(
        "select proposal, person_id from memory_proposal where team_id = ? order by proposed_at, id",
        row -> new Row(Json.read(row.getString(1), Proposed.class), row.getObject(2, UUID.class)),
        team.team());
  }

  private static Subject subject(@Nullable String task, @Nullable String bot) {
    return new Subject(task, null, Stream.ofNullable(bot).toList());
  }

  private static Map<String, String> data(Proposed proposed) {
    Map<String, String> data = new HashMap<>(Map.of("proposal", proposed.id()));
    Optional.ofNullable(proposed.bot()).ifPresent(bot -> data.put("bot", bot));
    Optional.ofNullable(proposed.task()).ifPresent(task -> data.put("task", task));
    return data;
  }
}
