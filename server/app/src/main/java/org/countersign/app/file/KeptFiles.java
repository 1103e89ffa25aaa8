package org.countersign.app.file;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.audit.Names;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Clone;
import org.countersign.app.git.KeptBranch;
import org.countersign.app.git.PlainFiles;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileHistory;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FileList;
import org.countersign.core.file.FilePreview;
import org.countersign.core.records.Read.What;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Reads a repository that the server keeps. A null commit stands for the newest. */
@Service
public final class KeptFiles {
  private static final int PAGE = 50;

  /** So that asking for the history of one file takes a bounded time. */
  private static final int MOST_SEARCHED = 1000;

  private final Database database;
  private final Decisions decisions;
  private final Repositories repositories;
  private final StoredBranches branches;

  @Inject
  KeptFiles(
      Database database, Decisions decisions, Repositories repositories, StoredBranches branches) {
    this.database = database;
    this.decisions = decisions;
    this.repositories = repositories;
    this.branches = branches;
  }

  private record Version(KeptRepository kept, StoredBranch branch, CommitId commit) {}

  public FileList list(
      Caller caller, String team, @Nullable String repository, @Nullable String commit) {
    Version at = version(caller, team, repository, commit, What.FILE_LIST);
    long stored = database.call(caller.organisation(), at.branch()::bytes);
    try (Clone git = open(at)) {
      return new FileList(
          at.kept().repository().name(),
          at.commit(),
          new PlainFiles(git).list(at.commit()),
          stored,
          FileLimits.REPOSITORY_BYTES);
    }
  }

  public FilePreview preview(
      Caller caller,
      String team,
      @Nullable String repository,
      @Nullable String commit,
      String path) {
    Version at = version(caller, team, repository, commit, What.FILE);
    try (Clone git = open(at)) {
      return Previews.of(git, at.commit(), path);
    }
  }

  public Download file(
      Caller caller,
      String team,
      @Nullable String repository,
      @Nullable String commit,
      String path) {
    Version at = version(caller, team, repository, commit, What.FILE_DOWNLOAD);
    return download(() -> open(at), at.commit(), path);
  }

  /** Refuses now if there is no such file. */
  public static Download download(Supplier<Clone> clones, CommitId commit, String path) {
    try (Clone git = clones.get()) {
      var _ = new PlainFiles(git).size(commit, path).orElseThrow(() -> KeptRepository.noFile(path));
    }
    return out -> {
      try (Clone git = clones.get()) {
        new PlainFiles(git).copy(commit, path, out);
      }
    };
  }

  public Download zip(
      Caller caller, String team, @Nullable String repository, @Nullable String commit) {
    Version at = version(caller, team, repository, commit, What.FILE_DOWNLOAD);
    return out -> {
      try (Clone git = open(at)) {
        new PlainFiles(git).zip(at.commit(), out);
      }
    };
  }

  /** With a path, only the versions that changed it. */
  public FileHistory history(
      Caller caller,
      String team,
      @Nullable String repository,
      @Nullable String path,
      @Nullable Integer before) {
    Version at = version(caller, team, repository, null, What.FILE_LIST);
    int from = Objects.requireNonNullElse(before, Integer.MAX_VALUE);
    int most = path == null ? PAGE : MOST_SEARCHED;
    List<StoredBranch.Move> moves =
        database.call(caller.organisation(), tx -> at.branch().before(tx, from, most + 1));
    Names names = database.call(caller.organisation(), Names::read);
    List<FileHistory.Version> versions = new ArrayList<>();
    int seen = 0;
    try (Clone git = open(at)) {
      for (; seen < Math.min(most, moves.size()) && versions.size() < PAGE; seen++) {
        StoredBranch.Move move = moves.get(seen);
        CommitId earlier =
            seen + 1 < moves.size() ? moves.get(seen + 1).commit() : KeptBranch.START;
        List<FileHistory.Changed> changes =
            git.changes(earlier, move.commit()).stream()
                .filter(change -> path == null || change.path().equals(path))
                .map(change -> new FileHistory.Changed(change.path(), change.kind()))
                .toList();
        if (path == null || !changes.isEmpty()) {
          PlainFiles.Note note = new PlainFiles(git).note(move.commit());
          String person =
              move.person() == null
                  ? null
                  : names.ofActor(new Caller(caller.organisation(), move.person()).actor());
          versions.add(
              new FileHistory.Version(
                  move.position(), move.commit(), note.at(), person, note.task(), changes));
        }
      }
    }
    return new FileHistory(versions, seen < moves.size() ? moves.get(seen - 1).position() : null);
  }

  /** The cache also holds commits that were refused or never approved, which this keeps out. */
  private Version version(
      Caller caller, String team, @Nullable String repository, @Nullable String typed, What what) {
    return database.call(
        caller.organisation(),
        tx -> {
          KeptRepository kept = KeptRepository.find(tx, decisions, caller, team, repository);
          StoredBranch branch = branches.of(kept.team(), kept.repository());
          CommitId commit =
              typed == null
                  ? branch.before(tx, Integer.MAX_VALUE, 1).stream()
                      .map(StoredBranch.Move::commit)
                      .findFirst()
                      .orElse(KeptBranch.START)
                  : Optional.of(typed)
                      .filter(hex -> hex.matches("[0-9a-f]{40}"))
                      .map(CommitId::new)
                      .filter(id -> branch.positionOf(tx, id).isPresent())
                      .orElseThrow(() ->
                          Refusal.notFound(
                              "version-unknown",
                              "The repository has no version %s."
                                  .formatted(Printable.quoted(typed)),
                              "Give a whole commit id from its history."));
          Reads.note(tx, caller, what, kept.team(), kept.repository().name(), commit.hex());
          return new Version(kept, branch, commit);
        });
  }

  private Clone open(Version at) {
    Clone git = repositories.open(at.kept().team(), at.kept().repository());
    try {
      git.fetch(null);
      return git;
    } catch (RuntimeException e) {
      git.close();
      throw e;
    }
  }
}
