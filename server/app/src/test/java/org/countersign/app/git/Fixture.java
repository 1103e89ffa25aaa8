package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;

/** A working copy made by the real git, and a clone of it. */
final class Fixture implements AutoCloseable {
  static final UUID TEAM = new UUID(1, 2);
  static final Authorship BY =
      new Authorship(
          "worker",
          "worker@example.org",
          "Countersign",
          "server@example.org",
          Instant.parse("2026-01-02T03:04:05Z"));
  static final String SIGNATURE =
      "-----BEGIN SSH SIGNATURE-----\nAAAA\n-----END SSH SIGNATURE-----\n";

  final Path dir;
  final Path repo;
  final Clone clone;
  final CommitId base;
  private int folders;

  /** The script runs in a new repository, and whatever it leaves is committed. */
  Fixture(Path dir, String script) {
    this.dir = dir;
    repo = dir.resolve("repo");
    sh(
        dir,
        "git init -q -b main repo; cd repo\n"
            + script
            + "\ngit add -A -f; git commit -q --allow-empty -m base");
    clone = open(repo);
    base = clone.fetch(null).commit();
  }

  Clone open(Path remote) {
    return new Clones(fresh()).open(TEAM, "app", new Remote(remote.toString(), null, null));
  }

  Path fresh() {
    return dir.resolve("folder" + folders++);
  }

  Path workspace(CommitId commit) {
    Path folder = fresh();
    clone.checkout(commit, commit, folder);
    return folder;
  }

  Tree collect(String script) {
    return collect(base, script);
  }

  Tree collect(CommitId from, String script) {
    Path folder = workspace(from);
    sh(folder, script);
    return clone.widen(
        clone.collect(folder, from, from, Set.of(), 64 << 20), Sight.whole(from, from));
  }

  /** The commit that a bot makes by running the script on the base. */
  CommitId edit(String script) {
    return commit(collect(script), base);
  }

  CommitId commit(Tree tree, CommitId... parents) {
    return clone.commit(tree, List.of(parents), BY, "Change", _ -> SIGNATURE);
  }

  /** Commits a tree that git's porcelain would not make. The script prints the tree's id. */
  CommitId plumb(String script) {
    String helpers =
        """
        blob() { printf "$1" | git hash-object -w --stdin; }
        entry() { printf '%s %s\\0' "$1" "$2"; printf "$(echo "$3" | sed 's/../\\\\x&/g')"; }
        tree() { git hash-object -w -t tree --literally --stdin; }
        """;
    sh(
        repo,
        helpers
            + "t=$("
            + script
            + "\n); git update-ref refs/heads/odd $(git commit-tree -m odd $t)");
    return clone.fetch("odd").commit();
  }

  List<String> paths(CommitId head) {
    return clone.changes(base, head).stream().map(Change::path).toList();
  }

  String text(CommitId commit, String path) {
    return new String(clone.read(commit, path, 1 << 20).orElseThrow(), UTF_8);
  }

  /** A commit on a new file, for any clone. */
  static CommitId addFile(Clone clone, CommitId base, Path folder, String name) {
    clone.export(base, folder);
    sh(folder, "echo new > " + name);
    return clone.commit(
        clone.widen(clone.collect(folder, base, base, Set.of(), 1000), Sight.whole(base, base)),
        List.of(base),
        BY,
        name,
        _ -> SIGNATURE);
  }

  static Refusal refusalOf(Runnable action) {
    Refusal refusal = catchThrowableOfType(Refusal.class, action::run);
    assertThat(refusal).as("a refusal").isNotNull();
    return refusal;
  }

  static void require(boolean present, String part) {
    if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      assertThat(present).as(part + " is needed").isTrue();
    }
    assumeTrue(present, part + " is missing");
  }

  /** Runs bash without the machine's git configuration, and returns what it printed. */
  static String sh(Path dir, String script) {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-ec", "eval \"$(cat)\"")
            .directory(dir.toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LC_ALL", "C",
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_AUTHOR_NAME", "owner",
                "GIT_AUTHOR_EMAIL", "owner@example.org",
                "GIT_COMMITTER_NAME", "owner",
                "GIT_COMMITTER_EMAIL", "owner@example.org"));
    try {
      Process process = builder.start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(script.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s%n%s", script, output).isZero();
      return output.stripTrailing();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    clone.close();
  }
}
