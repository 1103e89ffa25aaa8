package org.countersign.app.file;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.git.Authorship;
import org.countersign.app.git.Clone;
import org.countersign.app.git.PlainFiles;
import org.countersign.app.git.Tree;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.danger.Touch;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilesStored;
import org.countersign.core.file.NewFile;
import org.countersign.core.file.ReservedPaths;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * A person's own changes to a repository that the server keeps. The signed commit, the move of the
 * branch and the ledger entry are one transaction, decided under the team's lock.
 */
@Service
public final class Uploads {
  private static final String ADDRESS = "countersign@countersign.invalid";
  private static final int TRIES = 5;

  private final Database database;
  private final Decisions decisions;
  private final Repositories repositories;
  private final StoredBranches branches;
  private final Intake intake;
  private final TeamKeys keys;

  @Inject
  Uploads(
      Database database,
      Decisions decisions,
      Repositories repositories,
      StoredBranches branches,
      Intake intake,
      TeamKeys keys) {
    this.database = database;
    this.decisions = decisions;
    this.repositories = repositories;
    this.branches = branches;
    this.intake = intake;
    this.keys = keys;
  }

  private record Edit(
      Intake.Batch batch, List<String> removed, boolean replace, @Nullable String falseAlarm) {}

  /** Without {@code replace}, a file that is there with other content refuses all of them. */
  public FilesStored upload(
      Caller caller,
      String team,
      @Nullable String repository,
      List<NewFile> files,
      boolean replace,
      @Nullable String falseAlarm) {
    KeptRepository kept = open(caller, team, repository);
    if (files.isEmpty()) {
      throw Refusal.badInput("no-files", "No file was given.", "Choose at least one.");
    }
    Intake.Batch batch = intake.read(caller, kept.team(), team, files, FileNames::path);
    return store(caller, team, kept, new Edit(batch, List.of(), replace, falseAlarm));
  }

  /** It stays in the history. One at a time, since a deletion in bulk needs a clearance. */
  public FilesStored remove(Caller caller, String team, @Nullable String repository, String path) {
    return store(
        caller,
        team,
        open(caller, team, repository),
        new Edit(new Intake.Batch(), List.of(path), false, null));
  }

  private KeptRepository open(Caller caller, String team, @Nullable String repository) {
    return database.call(
        caller.organisation(),
        tx -> {
          Standing standing = decisions.standing(tx, Access.team(tx, caller, team));
          decisions.require(standing, caller.actor(), new Act.Submit(Subject.TEAM));
          KeptRepository kept = KeptRepository.find(tx, decisions, caller, team, repository);
          decisions.require(standing, caller.actor(), kept.change());
          return kept;
        });
  }

  private FilesStored store(Caller caller, String team, KeptRepository kept, Edit edit) {
    try (Clone git = repositories.open(kept.team(), kept.repository())) {
      for (int tries = 0; tries < TRIES; tries++) {
        CommitId base = git.fetch(null).commit();
        CommitId commit = commit(kept, git, base, edit);
        List<Touch> touches = git.touches(base, commit);
        ReservedPaths.requireUntouched(kept.repository(), touches);
        requireMeant(touches, edit);
        StoredBranch branch = branches.of(kept.team(), kept.repository());
        Optional<FilesStored> stored =
            database.call(
                caller.organisation(),
                tx -> {
                  // Before the lock, so that a halt does not wait for the files to be written.
                  if (!branch.advance(
                      tx,
                      base,
                      commit,
                      caller.person(),
                      out -> git.writePack(commit, List.of(base), out))) {
                    return Optional.empty();
                  }
                  if (edit.removed().isEmpty()) {
                    requireRoom(branch.bytes(tx));
                  }
                  LockedTeam locked = decisions.lock(tx, kept.team());
                  OrganisationHalts.catchUp(locked);
                  KeptRepository now =
                      KeptRepository.find(tx, decisions, caller, team, kept.repository().name());
                  locked.require(caller.actor(), now.change());
                  ReservedPaths.requireUntouched(now.repository(), touches);
                  return Optional.of(record(locked, caller, now, base, commit, edit));
                });
        if (stored.isPresent()) {
          return stored.get();
        }
      }
    }
    throw new Refusal(
        Refusal.Kind.TOO_MANY,
        "repository-busy",
        "Others are changing the files at the same time.",
        "Try again in a moment.");
  }

  /** It names nobody, since a name could not be erased from it. The ledger says who it was. */
  private CommitId commit(KeptRepository kept, Clone git, CommitId base, Edit edit) {
    PlainFiles files = new PlainFiles(git);
    for (String path : edit.removed()) {
      var _ = files.size(base, path).orElseThrow(() -> KeptRepository.noFile(path));
    }
    Tree tree = files.edit(base, edit.batch().contents(), edit.removed());
    if (git.sameTree(tree, base)) {
      throw Refusal.refused(
          "files-unchanged",
          "These files are there already, with the same content.",
          "Nothing needs to be done.");
    }
    Authorship by = new Authorship("upload", ADDRESS, "countersign", ADDRESS, decisions.now());
    String message = edit.removed().isEmpty() ? "Upload files" : "Remove a file";
    return database.call(
        kept.team().organisation(),
        tx -> git.commit(tree, List.of(base), by, message, keys.commitSigner(tx, kept.team())));
  }

  private static void requireMeant(List<Touch> touches, Edit edit) {
    for (Touch touch : touches) {
      if (touch.way() == Touch.Way.MODIFIED && !touch.throughLink() && !edit.replace()) {
        throw Refusal.refused(
            "file-exists",
            "There is already a file %s.".formatted(Printable.quoted(touch.path())),
            "Rename yours, or choose to replace it. The earlier version stays in the history.");
      }
    }
  }

  private static void requireRoom(long bytes) {
    if (bytes > FileLimits.REPOSITORY_BYTES) {
      throw Refusal.tooLarge(
          "repository-full",
          "With its history, the repository would be larger than %s."
              .formatted(Sizes.rounded(FileLimits.REPOSITORY_BYTES)),
          "Add another repository that the server keeps.");
    }
  }

  private static FilesStored record(
      LockedTeam team,
      Caller caller,
      KeptRepository kept,
      CommitId base,
      CommitId commit,
      Edit edit) {
    List<String> remarks = edit.batch().admit(team, caller, edit.falseAlarm());
    List<String> paths =
        Stream.concat(edit.batch().contents().keySet().stream(), edit.removed().stream()).toList();
    RecordedEntry entry =
        team.ledger()
            .append(
                Chains.files(kept.repository().name()),
                edit.removed().isEmpty() ? "files-uploaded" : "file-removed",
                caller.actor(),
                Map.of(
                    "repository",
                    kept.repository().name(),
                    "base",
                    base.hex(),
                    "commit",
                    commit.hex(),
                    "count",
                    paths.size()),
                Intake.texts("paths", paths, remarks));
    return new FilesStored(commit, entry.index(), paths, remarks);
  }
}
