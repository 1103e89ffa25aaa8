package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Consents;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.danger.Danger;
import org.countersign.core.danger.Watch;
import org.countersign.core.evidence.DangersFound;
import org.countersign.core.flow.Event;

/**
 * Measures a task's dangerous changes after a green gate and before the merge, and asks a person.
 */
@Service
final class DangerChecks {
  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Requests requests;

  @Inject
  DangerChecks(Database database, Decisions decisions, Ledger ledger, Requests requests) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.requests = requests;
  }

  /** The job's result, or in its place the stop for a yes that is missing. */
  Event.Result check(Task task, Site site, Event.Result result) {
    Optional<Event.Result> stop =
        switch (result) {
          case Event.Gated gated when gated.result().green() ->
              question(task, site).map(request -> new Event.Endangered(gated.result(), request));
          case Event.MergePrepared(var merge, _) ->
              question(task, site.at(merge.delivery().commit(), merge.onto()))
                  .map(request -> new Event.Endangered(null, request));
          default -> Optional.empty();
        };
    return stop.orElse(result);
  }

  /** The id of the request that stands between the site's commit and its next step. */
  private Optional<String> question(Task task, Site site) {
    Watch watch = database.call(task.team().organisation(), tx -> watch(tx, task, site));
    List<Danger> dangers =
        watch.isOff() ? List.of() : watch.dangersIn(site.git().touches(site.base(), site.commit()));
    return database.call(
        task.team().organisation(),
        tx -> {
          if (dangers.isEmpty()
              && new Consents(decisions.standing(tx, task.team()), task.row().name())
                  .requests()
                  .isEmpty()) {
            return Optional.empty();
          }
          LockedTeam team = decisions.lock(tx, task.team());
          site.lease().require(tx);
          return record(team, task, site.commit(), dangers);
        });
  }

  /** What the repository's owner has protected since the submission counts too. */
  private Watch watch(Tx tx, Task task, Site site) {
    String name = task.reach().map(Reach::repository).orElse(task.row().repository());
    return decisions
        .policy(tx, task.reach().map(Reach::owner).orElse(task.team()))
        .repositories()
        .stream()
        .filter(repository -> repository.name().equalsIgnoreCase(name))
        .map(Watch::of)
        .reduce(Watch.of(site.repository()), Watch::and);
  }

  private Optional<String> record(
      LockedTeam team, Task task, CommitId commit, List<Danger> dangers) {
    boolean askAgain = retriedSinceWork(ledger.chain(team.tx(), team.id(), task.row().chain()));
    List<String> marks = Danger.marks(dangers);
    RecordedEntry found =
        team.ledger()
            .append(
                task.row().chain(),
                DangersFound.KIND,
                Authority.SERVER,
                Map.of("commit", commit.hex(), "count", dangers.size(), "marks", marks),
                Map.of(DangersFound.LIST, Json.write(dangers)));
    Consents consents = new Consents(team.standing(), task.row().name());
    List<String> open = consents.open(marks);
    String asked =
        consents.standingFor(open, askAgain, decisions.now()).map(Request::id).orElse(null);
    DangerAnswers.withdrawAllBut(team, task, asked);
    if (asked != null || open.isEmpty()) {
      return Optional.ofNullable(asked);
    }
    Terms terms =
        new Terms.Dangers(
            task.row().name(),
            Danger.marked(dangers, open).size(),
            open,
            found.index(),
            found.data().path(DangersFound.LIST).asString());
    return Optional.of(requests.ask(team, Authority.SERVER, terms, Map.of()));
  }

  /** A no stands against the worker's next round. Only a person has it asked again. */
  private static boolean retriedSinceWork(List<RecordedEntry> chain) {
    return chain.reversed().stream()
        .takeWhile(entry -> !entry.kind().equals("work-done"))
        .anyMatch(entry -> entry.kind().equals("retried"));
  }
}
