package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.task.RunView.Kind.REVIEW;
import static org.countersign.core.task.RunView.Kind.WORKER;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.task.TestTeam;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathsTest {
  private static final String ANY = "Paths: **\nObjective: Write a note.";

  /** Prints all that a bot can read of the repository. */
  private static final String PROBE =
      "git cat-file --batch-all-objects --batch | tr -cd '[:print:]\\n'; grep -Rs --exclude-dir=.git '' . ~ /countersign/input /countersign/base; ";

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  private void addDeniedFiles() {
    team.push(
        "mkdir secrets; echo DB_URL=quince-quince > .env; echo quince-2 > docs/.env; echo quince-3 > secrets/cellar; ln -s secrets/cellar AGENTS.md");
  }

  @Test
  void deniedFilesAreAbsentFromBotsAndStayInTheCommit() {
    addDeniedFiles();
    team.worker = PROBE + "echo x > docs/note.md";
    team.reviewer = PROBE + "git diff --stat base $COUNTERSIGN_COMMIT && " + TestTeam.APPROVE;
    team.repository.put("gate", "grep -q quince .env");
    team.apply();

    String id = team.ready(ANY);
    team.approve(team.first, id);
    team.merged(id);

    assertThat(team.log(id, WORKER)).contains("plum").doesNotContain("quince");
    assertThat(team.log(id, REVIEW))
        .contains("/countersign/base/private.txt:plum", "docs/note.md | 1 +")
        .doesNotContain("quince");
    assertThat(team.remoteGit("diff", "--name-only", "main^", "main")).isEqualTo("docs/note.md");
    assertThat(team.task(id).flags()).isEmpty();
  }

  @Test
  void aReviewerMayNameTheStandIn() {
    addDeniedFiles();
    team.reviewer =
        "test $(git rev-parse HEAD) != $COUNTERSIGN_COMMIT && COUNTERSIGN_COMMIT=$(git rev-parse HEAD) && "
            + TestTeam.APPROVE;
    team.apply();

    team.ready(ANY);
  }

  @Test
  void withNothingHiddenTheCommitsAreTheTrueOnes() {
    team.push("echo quince > .env");
    team.push("rm .env");
    team.reviewer =
        PROBE + "test $(git rev-parse HEAD) = $COUNTERSIGN_COMMIT && " + TestTeam.APPROVE;
    team.apply();

    assertThat(team.log(team.ready(ANY), REVIEW)).contains("More").doesNotContain("quince");
  }

  @Test
  void whatABotMayNotWriteIsLeftAsItWasAndFlagged() {
    addDeniedFiles();
    team.push("mkdir src; echo a > src/a; echo b > src/b; echo c > src/c");
    team.workerKeys.put("sandbox", Map.of("read", List.of("src/"), "write", List.of("docs/", "*")));
    team.worker =
        "echo x | tee .env docs/.env secrets docs/note.md src/a src/new; rm src/b private.txt";
    team.apply();

    String id = team.ready(ANY);
    team.approve(team.first, id);
    team.merged(id);

    assertThat(team.remoteGit("diff", "--name-status", "main^", "main"))
        .isEqualTo("A\tdocs/note.md\nD\tprivate.txt");
    assertThat(team.task(id).flags().toString())
        .contains(
            "write them: .env, docs/.env, src/a, src/b, src/new.", "in their place: secrets.");
  }

  @Test
  void aDeniedFileIsNotAddedWhereThereWasNone() {
    team.worker = "echo x | tee .env docs/note.md";
    team.apply();

    String id = team.ready(ANY);
    team.approve(team.first, id);
    team.merged(id);

    assertThat(team.remoteGit("diff", "--name-only", "main^", "main")).isEqualTo("docs/note.md");
    assertThat(team.task(id).flags().toString()).contains("write them: .env.");
  }

  @Test
  void aReviewerIsNotStartedOnAChangeThatItCannotSee() {
    addDeniedFiles();
    team.workerKeys.put("sandbox", Map.of("deny_read", List.of()));
    team.worker = "grep -q quince .env && rm .env";
    team.apply();

    TaskView task = team.drain(team.submit(ANY));

    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("checker may not read", ".env");
    assertThat(task.runs()).extracting(RunView::kind).doesNotContain(REVIEW);
  }

  @Test
  void aBotsSnapshotComesFromASetupThatSawNoMoreThanTheBot() {
    addDeniedFiles();
    // A file that the command spells out would be part of the key.
    team.repository.put(
        "setup", "mkdir out; cat .e* p* | tee out/copy > ~/copy; echo medlar > out/.e''nv");
    team.repository.put("gate", "grep -q quince out/copy");
    team.worker = PROBE + "echo x > docs/note.md";
    team.apply();

    String first = team.ready(ANY);
    // The gate's snapshot still fits, and has a copy of what is now gone.
    team.push("rm -r .env docs/.env secrets AGENTS.md");
    String second = team.ready(ANY);

    for (String id : List.of(first, second)) {
      assertThat(team.log(id, WORKER))
          .contains("out/copy:plum", "/home/bot/copy:plum")
          .doesNotContain("quince", "medlar");
    }
  }

  @Test
  void aSetupThatNeedsAHiddenFileServesTheGateAlone() {
    addDeniedFiles();
    team.repository.put("setup", "cp .env ~/copy");
    team.apply();

    assertThat(team.task(team.ready(ANY)).runs())
        .filteredOn(run -> run.kind() == WORKER)
        .singleElement()
        .satisfies(
            run -> assertThat(run.notes().toString()).contains("The result of setup is withheld"));
  }

  @Test
  void theGatesOutputReachesTheWorkerWithoutDeniedValues() {
    addDeniedFiles();
    team.repository.put("gate", "cut -d= -f2 .env; cat private.txt; grep -q again docs/note.md");
    team.worker =
        "cat $COUNTERSIGN_BRIEF; if [ -e docs/note.md ]; then echo again; fi >> docs/next; mv docs/next docs/note.md";
    team.apply();

    assertThat(team.log(team.ready(ANY), WORKER))
        .contains("plum", "[secret of a denied file]")
        .doesNotContain("quince");
  }

  @Test
  void anExclusiveBotGetsItsPathsAndNoSnapshotOrHostOfTheTeam() {
    team.teamKeys.put("network", List.of("repo.example.org"));
    team.repository.put("setup", "echo medlar > ~/copy");
    team.workerKeys.put(
        "sandbox",
        Map.of(
            "profile", "exclusive", "write", List.of("docs/"), "env", Map.of("MODE", "a 'b' $c")));
    team.worker = PROBE + "echo \"<$MODE>\" | tee docs/note.md";
    team.apply();

    String id = team.ready(ANY);

    assertThat(team.log(id, WORKER))
        .startsWith("countersign: Sandbox (profile: exclusive; reads: docs/**;")
        .contains(
            "docs/index.md:one",
            "<a 'b' $c>",
            "repo.example.org is withheld by the profile exclusive")
        .doesNotContain("plum", "medlar");
  }
}
