package org.countersign.app.task;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.evidence.Evidence;
import org.countersign.app.git.Authorship;
import org.countersign.app.git.Notes;
import org.countersign.app.jobs.Chore;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.NoteRows.Due;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.evidence.NotedHistory;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/**
 * Pushes evidence as git notes. A merge only queues its note, so nothing that goes wrong here
 * reaches it. The team file of today decides, and not the one that the task was submitted under.
 */
@Service
public final class NotePushes {
  static final String STORED = "note-stored";
  static final String FAILED = "note-failed";

  private static final Duration ROUND = Duration.ofSeconds(30);
  private static final Duration CLAIM = Duration.ofMinutes(10);
  private static final int IN_ONE_PUSH = 10;
  private static final String ADDRESS = "countersign@countersign.invalid";

  private record Written(
      Due due,
      RepositorySpec repository,
      CommitId commit,
      String evidence,
      long mergedLeaf,
      int cosignatures) {}

  private final Chore chore = new Chore("evidence-notes");
  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Evidence evidence;
  private final Repositories repositories;
  private final TeamKeys keys;
  private volatile boolean running;

  @Inject
  NotePushes(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Evidence evidence,
      Repositories repositories,
      TeamKeys keys) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.evidence = evidence;
    this.repositories = repositories;
    this.keys = keys;
  }

  public void start() {
    running = true;
    chore.repeat(ROUND, ROUND, this::pushAllDue);
  }

  public synchronized void stop() {
    running = false;
    chore.stop();
  }

  /** In the transaction that records the merge. */
  void follow(LockedTeam team, Task merged) {
    if (NoteRows.takingNotes(team.policy(), merged.row().repository()).isPresent()) {
      queue(team, List.of(merged.row().name()));
    }
  }

  void queue(LockedTeam team, List<String> tasks) {
    tasks.forEach(task -> new NoteRows(team.tx(), team.id()).queue(task, decisions.now()));
    team.tx().afterCommit(() -> wake(team.id()));
  }

  private synchronized void wake(TeamId team) {
    if (running) {
      chore.once(() -> pushDue(team));
    }
  }

  private void pushAllDue() {
    for (UUID organisation : database.organisations()) {
      database
          .call(organisation, NoteRows::teams)
          .forEach(team -> chore.attempt(() -> pushDue(team)));
    }
  }

  void pushDue(TeamId team) {
    Instant began = decisions.now();
    database.run(team.organisation(), tx -> new NoteRows(tx, team).queueNewlyWitnessed(began));
    while (!chore.isStopped()) {
      List<Due> due =
          database.call(
              team.organisation(),
              tx -> new NoteRows(tx, team).claim(began, decisions.now().plus(CLAIM), IN_ONE_PUSH));
      if (due.isEmpty()) {
        return;
      }
      List<Written> written = new ArrayList<>();
      for (Due each : due) {
        attempt(
            team,
            List.of(each),
            () ->
                database
                    .call(team.organisation(), tx -> write(tx, team, each))
                    .ifPresent(written::add));
      }
      written.stream()
          .collect(groupingBy(Written::repository))
          .forEach((repository, notes) ->
              attempt(
                  team,
                  notes.stream().map(Written::due).toList(),
                  () -> push(team, repository, notes)));
    }
  }

  /** Without people's names, which no erasure could reach in a repository. */
  private Optional<Written> write(Tx tx, TeamId team, Due due) {
    NoteRows rows = new NoteRows(tx, team);
    TeamSpec policy = decisions.policy(tx, team);
    List<RecordedEntry> chain = ledger.chain(tx, team, Chains.task(due.task()));
    Optional<RecordedEntry> merged =
        chain.stream().filter(entry -> entry.kind().equals("merged")).findFirst();
    Optional<RepositorySpec> repository =
        merged.flatMap(_ ->
            NoteRows.takingNotes(policy, chain.getFirst().data().path("repository").asString()));
    if (repository.isEmpty()) {
      rows.forget(due.task());
      return Optional.empty();
    }
    decisions.require(
        decisions.standing(tx, team),
        Authority.SERVER,
        new Act.Proceed(new Subject(due.task(), repository.get().name(), List.of())));
    RecordedEntry merge = merged.orElseThrow();
    // Counted first: one that arrives in between is then written again, and not missed.
    int cosignatures = rows.cosignaturesOver(merge.index());
    return Optional.of(
        new Written(
            due,
            repository.get(),
            new CommitId(merge.data().path("commit").asString()),
            evidence.writeWithoutNames(tx, team, policy.name(), due.task()),
            merge.index(),
            cosignatures));
  }

  private void push(TeamId team, RepositorySpec repository, List<Written> written) {
    Function<byte[], String> signer =
        database.call(team.organisation(), tx -> keys.commitSigner(tx, team));
    try (Notes notes = repositories.notes(team, repository)) {
      notes.put(
          written.stream().collect(toMap(Written::commit, Written::evidence, (one, _) -> one)),
          new Authorship("countersign", ADDRESS, "countersign", ADDRESS, decisions.now()),
          signer);
    }
    database.run(
        team.organisation(),
        tx -> {
          LockedTeam locked = decisions.lock(tx, team);
          for (Written note : written) {
            String task = note.due().task();
            new NoteRows(tx, team).stored(task, note.mergedLeaf(), note.cosignatures());
            locked
                .ledger()
                .append(
                    Chains.task(task),
                    STORED,
                    Authority.SERVER,
                    Map.of("commit", note.commit().hex(), "ref", NotedHistory.EVIDENCE_REF));
          }
        });
  }

  /** Only a note's first failure is recorded, so that a closed remote does not fill the ledger. */
  private void attempt(TeamId team, List<Due> notes, Runnable work) {
    try {
      work.run();
    } catch (Refusal refusal) {
      database.run(
          team.organisation(),
          tx -> {
            LockedTeam locked = decisions.lock(tx, team);
            for (Due due : notes) {
              new NoteRows(tx, team).failed(due, decisions.now());
              if (due.failures() == 0) {
                locked
                    .ledger()
                    .append(
                        Chains.task(due.task()),
                        FAILED,
                        Authority.SERVER,
                        Map.of("code", refusal.code()),
                        Map.of("reason", String.valueOf(refusal.getMessage())));
              }
            }
          });
    }
  }
}
