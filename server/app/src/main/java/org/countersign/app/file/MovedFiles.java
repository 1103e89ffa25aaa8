package org.countersign.app.file;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.KeptBranch;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.imports.ExportWriter;
import org.countersign.core.imports.Piece;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Read.What;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/** Takes a kept repository to another installation, with each version under its own commit id. */
@Service
public final class MovedFiles {
  private final Database database;
  private final Decisions decisions;
  private final StoredBranches branches;

  @Inject
  MovedFiles(Database database, Decisions decisions, StoredBranches branches) {
    this.database = database;
    this.decisions = decisions;
    this.branches = branches;
  }

  public void export(Caller caller, TeamId team, RepositorySpec repository, ExportWriter out)
      throws IOException {
    database.run(
        caller.organisation(),
        tx -> Reads.note(tx, caller, What.FILE_DOWNLOAD, team, repository.name()));
    StoredBranch branch = branches.of(team, repository);
    for (CommitId commit : branch.since(Set.of())) {
      out.version(repository.name(), commit, to -> branch.pack(commit).transferTo(to));
    }
  }

  /**
   * Why these versions cannot go into a team that is there. They pass no scanner and may hold
   * instruction files, so they go only where one person's yes is enough for anything.
   */
  public Optional<String> objection(Tx tx, TeamId team, Piece.Versions versions) {
    if (!decisions.standing(tx, team).roster().isTeamOfOne()) {
      return Optional.of(
          "Files pass no review here, so they go only into a team of one. Import into a new team.");
    }
    return objection(decisions.policy(tx, team), versions)
        .or(() ->
            branch(tx, team, versions).before(tx, Integer.MAX_VALUE, 1).stream()
                .filter(head -> !leadsThrough(versions.commits(), head))
                .findAny()
                .map(_ -> "The repository has other files here already. Import into a new team."));
  }

  /** The same for a team that is yet to be made. */
  public static Optional<String> objection(TeamSpec policy, Piece.Versions versions) {
    return policy.repositories().stream()
            .anyMatch(each -> each.isKept() && each.name().equals(versions.repository()))
        ? Optional.empty()
        : Optional.of("The team does not keep this repository yet. Import again once it does.");
  }

  /** Needs no lock, so that a halt does not wait for it. {@link #record} must follow. */
  public void copy(
      Tx tx, TeamId team, Caller caller, Piece.Versions versions, Map<CommitId, Path> packs) {
    StoredBranch branch = branch(tx, team, versions);
    CommitId before = KeptBranch.START;
    for (CommitId commit : versions.commits()) {
      Path pack = Objects.requireNonNull(packs.get(commit));
      if (branch.positionOf(tx, commit).isEmpty()
          && !branch.advance(tx, before, commit, caller.person(), out -> write(pack, out))) {
        throw changed();
      }
      before = commit;
    }
  }

  /** Returns the newest commit. */
  public String record(LockedTeam team, Caller caller, Piece.Versions versions) {
    team.require(caller.actor(), new Act.Submit(Subject.ofRepository(versions.repository())));
    if (objection(team.tx(), team.id(), versions).isPresent()) {
      throw changed();
    }
    String commit = versions.commits().getLast().hex();
    team.ledger()
        .append(
            Chains.files(versions.repository()),
            "files-imported",
            caller.actor(),
            Map.of(
                "repository", versions.repository(),
                "commit", commit,
                "count", versions.commits().size()));
    return commit;
  }

  private StoredBranch branch(Tx tx, TeamId team, Piece.Versions versions) {
    return branches.of(team, decisions.policy(tx, team).repository(versions.repository()));
  }

  private static boolean leadsThrough(List<CommitId> commits, StoredBranch.Move head) {
    return commits.indexOf(head.commit()) == head.position() - 1;
  }

  private static void write(Path pack, OutputStream out) {
    try {
      Files.copy(pack, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Refusal changed() {
    return Refusal.refused(
        "changed-meanwhile",
        "Somebody has changed the team meanwhile, so nothing was saved.",
        "Look at the difference again.");
  }
}
