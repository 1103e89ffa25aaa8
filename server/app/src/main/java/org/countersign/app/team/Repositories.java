package org.countersign.app.team;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Remote;
import org.countersign.app.store.TeamId;
import org.countersign.core.team.RepositorySpec;

/** Opens a team's repository with its credential. */
@Service
public final class Repositories {
  private final Clones clones;
  private final Secrets secrets;

  @Inject
  Repositories(Clones clones, Secrets secrets) {
    this.clones = clones;
    this.secrets = secrets;
  }

  public Clone open(TeamId team, RepositorySpec repository) {
    String credential = secrets.credentialOf(team, repository);
    return clones.open(
        team.team(),
        repository.name(),
        new Remote(repository.url(), credential, repository.hostKey()));
  }
}
