package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From an approval to the remote, whatever has happened there meanwhile. */
class MergeIT {
  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void aMovedBaseHasTheGateRunOnTheMergeResult() {
    TaskView ready = team.apply().run(BRIEF);
    team.push("other.txt", "x\n");
    TaskView merged = team.approve(ready);
    assertThat(merged.state()).as(merged.reason()).isEqualTo(TaskState.MERGED);
    RunView last = merged.runs().getLast();
    assertThat(last.kind()).isEqualTo(RunView.Kind.GATE);
    assertThat(last.commit().hex()).isEqualTo(team.remoteGit("rev-parse", "main"));
    assertThat(team.verify(team.evidence(merged.id())).exits(0).out()).contains("moved");
  }

  @Test
  void aRedGateOnTheMergeResultGoesBackToTheWorker() {
    team.gate("! test -f strict || grep -q mended docs/note.md");
    team.worker("if test -f strict; then echo mended; else echo first; fi > docs/note.md");
    TaskView ready = team.apply().run(BRIEF);
    team.push("strict", "");
    TaskView again = team.approve(ready);
    assertThat(again.state()).isEqualTo(TaskState.READY);
    assertThat(team.remoteGit("rev-parse", "main")).isEqualTo(again.base().hex());
    assertThat(team.approve(again).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("mended");
  }

  @Test
  void aConflictGoesBackAndItsMarkersDoNotPassTheGate() {
    team.worker(
        """
        if grep -q 'still holds conflict markers' "$COUNTERSIGN_BRIEF"; then echo both > docs/index.md
        elif ! grep -q '^<<<<<<<' docs/index.md; then echo ours > docs/index.md; fi
        """);
    TaskView ready = team.apply().run(BRIEF);
    team.push("docs/index.md", "theirs\n");
    TaskView again = team.approve(ready);
    assertThat(again.state()).as(again.reason()).isEqualTo(TaskState.READY);
    team.cli("task", "approve", ready.id(), "--commit", ready.head().hex()).exits(1);
    team.verify(team.evidence(team.approve(again).id())).exits(0);
    assertThat(team.remoteGit("show", "main:docs/index.md")).isEqualTo("both");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "branch"})
  void noCommitThatWasDroppedFromTheRemoteComesBack(String deliver) {
    team.repository.put("deliver", deliver);
    team.push("leak.txt", "oops\n");
    TaskView ready = team.apply().run(BRIEF);
    team.git("push", "--force", "origin", "main~1:main");
    assertThat(team.approve(team.approve(ready)).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.remoteGit("rev-list", "--all")).doesNotContain(ready.base().hex());
    assertThat(team.remoteGit("ls-tree", "--name-only", "main")).doesNotContain("leak.txt");
  }

  @Test
  void tasksApprovedAtOnceAreEachMergedOnce() {
    team.worker("echo x > \"docs/$(sed -n 's/^Objective: //p' \"$COUNTERSIGN_BRIEF\")\"").apply();
    List<String> ids =
        IntStream.range(0, 4)
            .mapToObj(i -> team.submit("Paths: docs/**\nObjective: file" + i))
            .toList();
    List<TaskView> ready = ids.stream().map(team::settled).toList();
    ready.parallelStream()
        .forEach(
            task -> team.cli("task", "approve", task.id(), "--commit", task.head().hex()).exits(0));
    for (String id : ids) {
      assertThat(team.settled(id).state()).isEqualTo(TaskState.MERGED);
      assertThat(team.entryKinds(id)).doesNotContain("merge-failed");
      team.verify(team.evidence(id)).exits(0);
    }
    assertThat(team.remoteGit("rev-list", "--merges", "--count", "main")).isEqualTo("4");
    assertThat(team.remoteGit("ls-tree", "--name-only", "main:docs").lines()).hasSize(5);
  }

  @Test
  void aCloneVerifiesItsHistoryByTheNotes() {
    team.approve(team.apply().run(BRIEF));
    team.repository.put("evidence_notes", true);
    team.approve(team.apply().run(BRIEF));
    Installation.await(
        "the note of the second merge",
        () -> team.cli("repo", "notes").json().path("stored").asInt() == 1);
    String[] verify = {
      "verify", "--repo", team.remote().toString(), "main", "--key", team.key().toString()
    };
    assertThat(installation.cli(verify).exits(1).out()).contains("With valid evidence: 2.");
    team.cli("repo", "notes", "--push").exits(0);
    assertThat(installation.cli(verify).exits(0).out()).contains("With valid evidence: 4.");
  }

  @Test
  void gitVerifiesTheServersCommits() {
    Installation.require(Files.isExecutable(Path.of("/usr/bin/ssh-keygen")), "ssh-keygen");
    team.approve(team.apply().run(BRIEF));
    String line =
        installation.cli("ledger", "key", "--commits", "--team", team.name).exits(0).out();
    Path signers = SampleTeam.write(team.folder().resolve("signers"), line);
    assertThat(
            team.remoteGit(
                    "-c",
                    "gpg.ssh.allowedSignersFile=" + signers,
                    "log",
                    "--topo-order",
                    "--format=%G?",
                    "main")
                .lines())
        .containsExactly("G", "G", "N");
  }

  @Test
  void deliverBranchLeavesMainAlone() {
    team.repository.put("deliver", "branch");
    TaskView merged = team.approve(team.apply().run(BRIEF));
    assertThat(team.remoteGit("rev-parse", "main", merged.delivery().branch()).lines())
        .containsExactly(merged.base().hex(), merged.head().hex());
    assertThat(team.verify(team.evidence(merged.id())).exits(0).json().path("commit").asString())
        .isEqualTo(merged.head().hex());
  }

  @Test
  void uncommittedWorkInAWorkingCopyIsNeverTouched() throws Exception {
    team.repository.put("url", team.workingCopy().toString());
    TaskView ready = team.worker("echo bot > docs/index.md").apply().run(BRIEF);
    Path inTheWay = Files.writeString(team.workingCopy().resolve("docs/index.md"), "mine\n");
    Path beside = Files.writeString(team.workingCopy().resolve("README.md"), "also mine\n");

    TaskView blocked = team.approve(ready);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.reason()).contains("docs/index.md");
    assertThat(inTheWay).hasContent("mine");

    team.git("checkout", "docs/index.md");
    assertThat(team.act(blocked, "retry").state()).isEqualTo(TaskState.MERGED);
    assertThat(inTheWay).hasContent("bot");
    assertThat(beside).hasContent("also mine");
    assertThat(team.git("status", "--porcelain")).isEqualTo("M README.md");
    team.verify(team.evidence(ready.id())).exits(0);
  }

  @Test
  void theCloneOnDiskIsOnlyACache() throws Exception {
    TaskView ready = team.apply().run(BRIEF);
    try (var caches = Files.list(installation.home().cache().resolve("git"))) {
      caches.forEach(Folders::delete);
    }
    assertThat(team.cli("task", "diff", ready.id()).exits(0).out()).contains("docs/note.md");
    assertThat(team.approve(ready).state()).isEqualTo(TaskState.MERGED);
  }

  @Test
  void namesLinksAndBytesSurviveTheRoundTrip() throws Exception {
    team.push(".gitattributes", "*.txt text eol=crlf\n").push(".gitignore", "*.log\n");
    team.worker(
        """
        cd docs; printf x > 'Größe 1.md'; printf 'a\\r\\nb\\n' > v2.txt; echo x > build.log
        ln -s v2.txt latest; ln -s v3.txt next; chmod +x index.md
        """);
    team.gate(
        "test -f 'docs/Größe 1.md' && test -L docs/next && test -x docs/index.md && ! test -e docs/build.log");
    TaskView ready = team.apply().run(BRIEF);
    assertThat(ready.state()).as(ready.reason()).isEqualTo(TaskState.READY);
    assertThat(team.cli("task", "diff", ready.id()).out()).contains("docs/Größe 1.md", "+x");

    team.cli("task", "checkout", ready.id(), "--into", team.workingCopy().toString()).exits(0);
    assertThat(team.git("rev-parse", "countersign/" + ready.id())).isEqualTo(ready.head().hex());

    team.approve(ready);
    assertThat(team.remoteGit("ls-tree", "--format=%(objectmode) %(path)", "main:docs").lines())
        .containsExactly(
            "100644 Größe 1.md",
            "100755 index.md",
            "120000 latest",
            "120000 next",
            "100644 v2.txt");
    assertThat(team.remoteGit("cat-file", "blob", "main:docs/v2.txt")).isEqualTo("a\r\nb");
  }

  @Test
  void theGateSeesDeletionsRenamesAndModes() {
    team.push("tool.sh", "true\n").push("gone.txt", "x\n");
    team.worker(
        "mv README.md docs/ 2>/dev/null; chmod +x tool.sh; rm -f gone.txt; printf x > \"$(printf 'new\\nline')\"");
    TaskView blocked = team.apply().run(BRIEF);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.gate().findings()).hasSize(4);
    assertThat(String.join("\n", blocked.gate().findings()))
        .contains("README.md", "tool.sh", "gone.txt", "line");
  }

  @Test
  void aRunSaysAtTheStartThatSubmodulesAreNotFilled() {
    team.git("update-index", "--add", "--cacheinfo", "160000," + "a".repeat(40) + ",lib/shared");
    team.git("commit", "-m", "Add a submodule");
    team.git("push", "origin", "main");
    TaskView merged = team.approve(team.apply().run(BRIEF));
    assertThat(merged.runs())
        .allSatisfy(run -> assertThat(run.notes()).anyMatch(note -> note.contains("lib/shared")));
    assertThat(team.remoteGit("ls-tree", "main", "lib/shared")).startsWith("160000");
  }
}
