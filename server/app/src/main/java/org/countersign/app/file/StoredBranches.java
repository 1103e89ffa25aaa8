package org.countersign.app.file;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.team.RepositorySpec;

/** The truth of the repositories that the server keeps: in PostgreSQL, so that replicas agree. */
@Service
public final class StoredBranches {
  private final Database database;

  @Inject
  StoredBranches(Database database) {
    this.database = database;
  }

  public StoredBranch of(TeamId team, RepositorySpec repository) {
    return new StoredBranch(database, team, repository.url());
  }
}
