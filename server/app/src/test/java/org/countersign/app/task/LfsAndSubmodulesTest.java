package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.run;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.countersign.core.Home;
import org.countersign.core.Sha256;
import org.countersign.core.task.RunView;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole tasks in a repository that has both. */
class LfsAndSubmodulesTest {
  private static final String BRIEF = "Repository: app\n" + TestTeam.BRIEF;
  private static final String FILLED =
      "grep -q pinned lib/shared/rules.txt && grep -q first docs/rows.dat";

  @TempDir Path folder;
  private TestTeam team;
  private final Map<String, Object> lib = new HashMap<>(Map.of("name", "lib", "gate", "true"));

  @BeforeEach
  void aTeam() {
    assumeTrue(
        "1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))
            || !run(folder, "sh", "-c", "command -v git-lfs || true").isEmpty());
    team = new TestTeam(folder);
    team.push(
        """
        git init -q -b main ../lib; echo pinned > ../lib/rules.txt; git -C ../lib add -A
        git -C ../lib -c user.name=t -c user.email=t@example.org commit -qm Rules
        git remote add origin "$(realpath ../remote.git)"; git -c protocol.file.allow=always submodule -q add ../lib lib/shared
        git lfs install --local --skip-repo; git lfs track '*.dat'; echo first > docs/rows.dat
        git add -A; cp -r .git/lfs ../remote.git
        # No hook: git-lfs cannot upload to a relative path.
        git config core.hooksPath /dev/null\
        """);
    lib.put("url", folder.resolve("core/lib").toString());
    team.moreRepositories.add(lib);
  }

  @Test
  void everyRunHasTheFilesAndTheMergeNeedsNoCache() {
    team.repository.put("setup", FILLED);
    team.repository.put("gate", FILLED + " && grep -q second docs/rows.dat");
    team.worker = FILLED + " && echo second >> docs/rows.dat";
    team.reviewer = FILLED + " && git diff base | grep -qx +second && " + TestTeam.APPROVE;
    team.apply();
    String id = team.ready(BRIEF);
    assertThat(team.task(id).runs())
        .flatExtracting(RunView::notes)
        .noneMatch(note -> note.matches(".*(LFS|ubmodule).*"));

    run(
        get(Home.class).cache(),
        "sh",
        "-c",
        "rm -r git/*/$0.git",
        Sha256.hex(folder.resolve("core/remote.git").toString()));
    team.approve(team.first, id);
    team.merged(id);
    assertThat(team.remoteGit("show", "main:docs/rows.dat")).startsWith("version https://git-lfs");
    assertThat(
            run(
                folder.resolve("core/seed"),
                "sh",
                "-ec",
                "git pull -q origin main >&- 2>&-; cat docs/rows.dat"))
        .isEqualTo("first\nsecond");
  }

  @Test
  void theScannerReadsBehindAPointerAndAHigherDataClassStaysOut() {
    lib.put("data_class", "secret");
    team.worker =
        "test ! -e lib/shared/rules.txt && echo gh'p'_Zk3Vq8LmT1xW''c7RbN5yHd2Js''P9uGa4Ef6KoQ >> docs/rows.dat";
    team.apply();
    TaskView halted = team.drain(team.submit(BRIEF));

    assertThat(halted.state()).as(halted.reason()).isEqualTo(TaskState.HALTED);
    assertThat(halted.gate().scan().findings())
        .extracting(ScanResult::place)
        .containsExactly("docs/rows.dat:2");
    assertThat(halted.runs().getFirst().notes())
        .anyMatch(note -> note.matches("Submodules.*lib/shared.*data class.*"));
  }
}
