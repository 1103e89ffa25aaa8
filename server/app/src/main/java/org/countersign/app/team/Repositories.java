package org.countersign.app.team;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.file.StoredBranches;
import org.countersign.app.forge.Forges;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Notes;
import org.countersign.app.git.Remote;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.TeamId;
import org.countersign.core.egress.Permits;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;

/** Opens a team's repository with its credential. */
@Service
public final class Repositories {
  private final Clones clones;
  private final Secrets secrets;
  private final StoredBranches branches;
  private final Forges forges;
  private final Permitted permitted;

  @Inject
  Repositories(
      Clones clones, Secrets secrets, Permitted permitted, StoredBranches branches, Forges forges) {
    this.forges = forges;
    this.branches = branches;
    this.permitted = permitted;
    this.clones = clones;
    this.secrets = secrets;
  }

  public Clone open(TeamId team, RepositorySpec repository) {
    if (repository.isKept()) {
      return clones.open(
          team.team(), repository.name(), repository.url(), branches.of(team, repository));
    }
    return clones.open(team.team(), repository.name(), remote(team, repository));
  }

  public Notes notes(TeamId team, RepositorySpec repository) {
    return clones.notes(team.team(), repository.name(), remote(team, repository));
  }

  private Remote remote(TeamId team, RepositorySpec repository) {
    Permits permits = permitted.of(team.organisation());
    if (repository.isLocal()) {
      permits.require(List.of(repository.url()));
    }
    String credential = secrets.credentialOf(team, repository);
    ForgeSpec app = repository.app().orElse(null);
    if (app != null) {
      return new Remote(
          repository.url(), null, null, permits::covers, () -> forges.appToken(team, app));
    }
    return new Remote(repository.url(), credential, repository.hostKey(), permits::covers);
  }
}
