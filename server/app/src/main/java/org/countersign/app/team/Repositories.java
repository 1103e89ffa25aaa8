package org.countersign.app.team;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.file.StoredBranches;
import org.countersign.app.forge.Forges;
import org.countersign.app.git.Address;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Neighbours;
import org.countersign.app.git.Notes;
import org.countersign.app.git.Remote;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;

/** Opens a team's repository with its credential. */
@Service
public final class Repositories {
  private final Clones clones;
  private final Secrets secrets;
  private final StoredBranches branches;
  private final Forges forges;
  private final Database database;
  private final Decisions decisions;
  private final Permitted permitted;

  @Inject
  Repositories(
      Clones clones,
      Secrets secrets,
      Permitted permitted,
      StoredBranches branches,
      Database database,
      Decisions decisions,
      Forges forges) {
    this.forges = forges;
    this.database = database;
    this.decisions = decisions;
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
    return clones.open(
        team.team(), repository.name(), remote(team, repository), neighbours(team, repository));
  }

  private Neighbours neighbours(TeamId team, RepositorySpec own) {
    return new Neighbours() {
      @Override
      public Optional<Remote> named(Address address) {
        List<RepositorySpec> same =
            database
                .call(team.organisation(), tx -> decisions.policy(tx, team))
                .repositories()
                .stream()
                .filter(
                    other -> Address.of(other.url()).filter(address::isSameRepository).isPresent())
                .toList();
        for (RepositorySpec other : same) {
          if (DataClass.orDefault(other.dataClass())
              .isAbove(DataClass.orDefault(own.dataClass()))) {
            throw Refusal.refused(
                "submodule-unusable",
                "It is the repository %s, whose data class is higher than that of %s."
                    .formatted(other.name(), own.name()),
                "Give both the same `data_class` in the team file.");
          }
        }
        return same.stream().findFirst().map(other -> remote(team, other));
      }

      @Override
      public void requirePermit(String folder) {
        permitted.of(team.organisation()).require(List.of(folder));
      }
    };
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
