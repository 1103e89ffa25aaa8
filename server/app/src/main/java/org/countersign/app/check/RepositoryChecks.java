package org.countersign.app.check;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.run.RunLog;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RepositoryCheckView;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** Starts repository checks, and shows them. */
@Service
public final class RepositoryChecks {
  private final Database database;
  private final Jobs jobs;
  private final Decisions decisions;

  @Inject
  RepositoryChecks(Database database, Jobs jobs, Decisions decisions) {
    this.database = database;
    this.jobs = jobs;
    this.decisions = decisions;
  }

  /** Checks the repository, or all of the team's if none is named. */
  public List<RepositoryCheckView> start(
      Caller caller, String teamName, @Nullable String repository) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam locked = decisions.lock(tx, caller, teamName);
          TeamId team = locked.id();
          TeamSpec policy = locked.policy();
          List<RepositoryCheckView> started = new ArrayList<>();
          for (RepositorySpec each :
              repository == null ? policy.repositories() : List.of(policy.repository(repository))) {
            locked.require(caller.actor(), new Act.Direct(Subject.ofRepository(each.name())));
            CheckRow row = new CheckRow(team, each.name());
            tx.em().persist(row);
            locked
                .ledger()
                .append(
                    row.chain(),
                    "check-started",
                    caller.actor(),
                    Map.of("repository", each.name()),
                    Map.of());
            jobs.queue(tx, Job.Kind.CHECK, new Job(team, row.id(), 0));
            started.add(row.view(List.of()));
          }
          return started;
        });
  }

  public RepositoryCheckView get(Caller caller, String team, UUID id) {
    return database.call(
        caller.organisation(), tx -> find(tx, caller, team, id).view(RunRecords.of(tx, id)));
  }

  public LogPage logs(Caller caller, String team, UUID id, long after) {
    return database.call(
        caller.organisation(),
        tx -> {
          UUID check = find(tx, caller, team, id).id();
          Reads.note(tx, caller, What.LOG, Access.team(tx, caller, team), "check:" + check);
          return RunLog.page(tx, check, after);
        });
  }

  private static CheckRow find(Tx tx, Caller caller, String teamName, UUID id) {
    TeamId team = Access.team(tx, caller, teamName);
    CheckRow row = tx.em().find(CheckRow.class, id);
    if (row == null || !row.belongsTo(team)) {
      throw Refusal.notFound(
          "check-unknown",
          "The team has no such check.",
          "Start one with `countersign repo check`.");
    }
    return row;
  }
}
