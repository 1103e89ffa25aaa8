package org.countersign.cli.evidence;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.NotedHistory;
import org.countersign.core.signature.Unverifiable;

/**
 * Reads a repository that nobody vouches for, with those of git's commands that run no hook, filter
 * or driver. Its configuration can neither start a program nor make history look otherwise.
 */
final class GitHistory implements NotedHistory {
  private static final Map<String, String> GUARDS =
      Map.of(
          // A partial clone fetches what it lacks, with whichever program its remote names.
          "GIT_NO_LAZY_FETCH", "1",
          "GIT_ALLOW_PROTOCOL", "none",
          "GIT_NO_REPLACE_OBJECTS", "1",
          "GIT_GRAFT_FILE", "/dev/null/none",
          // One of its warnings is read.
          "LC_ALL", "C");
  private static final List<String> SETTINGS =
      List.of(
          "core.fsmonitor=",
          "core.commitGraph=false",
          "core.useReplaceRefs=false",
          "core.warnAmbiguousRefs=true");
  private static final List<String> FIELDS = List.of("%H", "%P", "%T", "%an", "%ae", "%ce", "%B");
  private static final String GIVE_A_RANGE =
      "Give a range of commits that this clone has, such as origin/main..HEAD, or HEAD for all.";

  private record Blob(String id, long size) {}

  private final Program git;
  private final Map<String, Optional<Map<String, Blob>>> notes = new HashMap<>();

  GitHistory(Invocation invocation, String path) {
    Path folder = invocation.resolve(path);
    Map<String, String> environment = new HashMap<>(invocation.environment());
    // In a hook, GIT_DIR and its like name another repository.
    environment.keySet().removeIf(name -> name.matches("GIT_(?!CONFIG).*"));
    environment.putAll(GUARDS);
    git = new Program(Program.require(invocation, "git").file(), folder, environment);
    String format;
    try {
      format = run("rev-parse", "--show-object-format");
    } catch (Refusal e) {
      throw Refusal.badInput(
          "not-a-repository",
          Files.isDirectory(folder) ? e.reason() : "There is no folder %s.".formatted(folder),
          "Give --repo the folder of a clone.");
    }
    if (format.equals("sha256")) {
      throw Refusal.badInput(
          "repository-unsupported",
          "%s uses SHA-256 object names, for which there is no evidence.".formatted(folder),
          "Give --repo a clone of the repository that the team works in.");
    }
  }

  /** The newest first. Refuses a range that a shallow clone holds only a part of. */
  List<Commit> commits(String range) {
    requireUnambiguous(range);
    boolean shallow = run("rev-parse", "--is-shallow-repository").equals("true");
    String listed;
    try {
      listed =
          run(
              "rev-list",
              "--topo-order",
              "--encoding=UTF-8",
              "--format=%x00" + String.join("%x00", FIELDS) + "%x00",
              "--end-of-options",
              range,
              "--");
    } catch (Refusal e) {
      throw shallow ? cutShort(range) : Refusal.badInput("bad-range", e.reason(), GIVE_A_RANGE);
    }
    String[] fields = listed.split("\0", -1);
    List<Commit> commits = new ArrayList<>();
    for (int at = 1; at + FIELDS.size() < fields.length; at += FIELDS.size() + 1) {
      commits.add(
          new Commit(
              new CommitId(fields[at]),
              ids(fields[at + 1]),
              fields[at + 2],
              fields[at + 3],
              fields[at + 4],
              fields[at + 5],
              fields[at + 6]));
    }
    if (shallow && commits.stream().anyMatch(this::lacksItsParents)) {
      throw cutShort(range);
    }
    // git lists nothing for a tree, for ^HEAD, or for the ..HEAD that an unset variable leaves.
    if (commits.isEmpty() && range.indexOf("..") < 1) {
      throw Refusal.badInput(
          "bad-range", "%s names no commit to check.".formatted(range), GIVE_A_RANGE);
    }
    return commits;
  }

  /** git prefers a tag, so whoever pushed one named origin/main could empty the range. */
  private void requireUnambiguous(String range) {
    if (git.complaints(guarded("rev-list", "--max-count=0", "--end-of-options", range, "--"))
        .contains("' is ambiguous")) {
      throw Refusal.badInput(
          "bad-range",
          "A name in %s has two meanings here, as when a tag is named like a branch."
              .formatted(range),
          "Find out who made the second, and give a full name, such as refs/remotes/origin/main.");
    }
  }

  private boolean lacksItsParents(Commit commit) {
    return commit.parents().isEmpty()
        && run("cat-file", "commit", commit.id().hex())
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .anyMatch(line -> line.startsWith("parent "));
  }

  private static Refusal cutShort(String range) {
    return Refusal.unavailable(
        "repository-shallow",
        "This clone is shallow, and does not hold all of %s.".formatted(range),
        "Run `git fetch --unshallow`, and try again.");
  }

  @Override
  public boolean hasNotes(String ref) {
    return notes.computeIfAbsent(ref, this::list).isPresent();
  }

  @Override
  public Optional<String> note(String ref, CommitId commit, int maxBytes) {
    return notes
        .computeIfAbsent(ref, this::list)
        .map(all -> all.get(commit.hex()))
        .map(blob -> {
          if (blob.size() > maxBytes) {
            throw new Unverifiable("Its note has more than %d bytes.".formatted(maxBytes));
          }
          return run("cat-file", "blob", blob.id());
        });
  }

  /** A note's path is its commit's id, which git cuts into folders once there are many. */
  private Optional<Map<String, Blob>> list(String ref) {
    return git.ask(guarded("rev-parse", "--verify", "--quiet", ref))
        .map(tip -> {
          Map<String, Blob> blobs = new HashMap<>();
          for (String line : listing(ref, tip).lines().toList()) {
            String[] entry = line.split("\\s+", 5);
            if (entry[1].equals("blob")) {
              if (!entry[3].matches("\\d+")) {
                throw incomplete(ref);
              }
              blobs.put(entry[4].replace("/", ""), new Blob(entry[2], Long.parseLong(entry[3])));
            }
          }
          return blobs;
        });
  }

  private String listing(String ref, String tip) {
    try {
      return run("ls-tree", "-r", "--long", "--full-tree", tip);
    } catch (Refusal unreadable) {
      throw incomplete(ref);
    }
  }

  private static Refusal incomplete(String ref) {
    return Refusal.unavailable(
        "repository-incomplete",
        "This clone lacks some of %s, as a partial clone does.".formatted(ref),
        "Run `git fetch --refetch --no-filter origin +%s:%s`, and try again.".formatted(ref, ref));
  }

  @Override
  public List<CommitId> between(CommitId base, CommitId tip) {
    return ids(git.ask(guarded("rev-list", base + ".." + tip, "--")).orElse(""));
  }

  private static List<CommitId> ids(String text) {
    return Arrays.stream(text.split("\\s+"))
        .filter(id -> !id.isEmpty())
        .map(CommitId::new)
        .toList();
  }

  private String run(String... arguments) {
    return git.run(guarded(arguments));
  }

  private static String[] guarded(String... arguments) {
    List<String> all = new ArrayList<>();
    SETTINGS.forEach(setting -> all.addAll(List.of("-c", setting)));
    all.addAll(List.of(arguments));
    return all.toArray(String[]::new);
  }
}
