package org.countersign.app.check;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.core.CommitId;
import org.countersign.core.task.RepositoryCheckView;
import org.countersign.core.task.RepositoryCheckView.State;
import org.countersign.core.task.RunView;
import org.jspecify.annotations.Nullable;

/** A repository check as it is stored. */
@Entity
@Table(name = "repository_check")
public class CheckRow {
  @Id private UUID id;
  private UUID teamId;
  private String repository;

  @Enumerated(EnumType.STRING)
  private State state;

  private String reason;
  private @Nullable String commitId;

  protected CheckRow() {}

  CheckRow(TeamId team, String repository) {
    this.id = UUID.randomUUID();
    this.teamId = team.team();
    this.repository = repository;
    this.state = State.RUNNING;
    this.reason = "Setup and gate are running on the base.";
  }

  UUID id() {
    return id;
  }

  String chain() {
    return "check:" + id;
  }

  String repository() {
    return repository;
  }

  boolean belongsTo(TeamId team) {
    return teamId.equals(team.team());
  }

  boolean isRunning() {
    return state == State.RUNNING;
  }

  void end(State ending, String why, @Nullable CommitId commit) {
    state = ending;
    reason = why;
    commitId = commit == null ? null : commit.hex();
  }

  RepositoryCheckView view(List<RunView> runs) {
    return new RepositoryCheckView(
        id, repository, state, reason, commitId == null ? null : new CommitId(commitId), runs);
  }
}
