package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.sh;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.core.CommitId;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalPushTest {
  private static final PushResult PUSHED = new PushResult.Pushed();
  private static final String FILES =
      "mkdir folder; echo 1 | tee changed gone swapped folder/f staged unstaged; echo '*.log' > .gitignore";
  private static final String EDITS =
      "echo 2 > changed; rm -r gone swapped folder; mkdir -p swapped new/deep; echo 2 | tee swapped/f folder new/deep/f new.log; chmod +x folder; ln -s changed link";
  private static final String OWN_WORK =
      "echo s > staged; git add staged; echo u | tee unstaged untracked own.log";
  private static final String OWN_STATUS = "M  staged\n M unstaged\n?? untracked\n!! own.log";
  private static final String STATUS = "git status --porcelain --ignored";
  private static final String SNAPSHOT =
      "git rev-parse main; git ls-files -s; find . -name '*.lock' -o -type f ! -path './.git/*' | sort | xargs -r sha1sum";

  @TempDir Path dir;

  private static String rejection(PushResult result) {
    assertThat(result).isInstanceOf(PushResult.Rejected.class);
    return ((PushResult.Rejected) result).reason();
  }

  @Test
  void aPushIsACompareAndSwap() {
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(f.repo, "git config core.bare true; git pack-refs --all");
      CommitId approved = f.edit("echo a > changed");
      CommitId amended = f.edit("echo b > changed");

      assertThat(f.clone.push(approved, "main", null)).isEqualTo(new PushResult.Moved());
      assertThat(f.clone.push(amended, "main", f.base)).isEqualTo(PUSHED);
      assertThat(f.clone.push(amended, "main", f.base)).isEqualTo(PUSHED);
      assertThat(f.clone.push(approved, "main", f.base)).isEqualTo(new PushResult.Moved());
      assertThat(f.clone.fetchIfPresent("countersign/1")).isEmpty();
      assertThat(f.clone.push(approved, "countersign/1", null)).isEqualTo(PUSHED);
      assertThat(f.clone.fetchIfPresent("countersign/1")).contains(approved);
      assertThat(rejection(f.clone.push(approved, "main/x", null))).contains("clashes");
      sh(f.repo, "git config receive.denyNonFastForwards true");
      assertThat(rejection(f.clone.push(approved, "main", amended)))
          .contains("denyNonFastForwards");
      assertThat(sh(f.repo, "git fsck --no-dangling; git rev-parse main; cat changed"))
          .isEqualTo(amended + "\n1");
    }
  }

  @Test
  void ofSeveralPushesAtOnceOneWins() throws Exception {
    try (Fixture f = new Fixture(dir, FILES);
        ExecutorService pool = Executors.newFixedThreadPool(4)) {
      List<Callable<PushResult>> pushes = new ArrayList<>();
      for (int i = 2; i < 6; i++) {
        CommitId head = f.edit("echo " + i + " > changed");
        pushes.add(() -> f.clone.push(head, "main", f.base));
      }
      assertThat(pool.invokeAll(pushes))
          .map(Future::resultNow)
          .containsOnlyOnce(PUSHED)
          .containsOnly(PUSHED, new PushResult.Moved());
      assertThat(sh(f.repo, STATUS)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pre-receive", "update"})
  void aGuardingHookIsNeitherRunNorPassed(String hook) {
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(
          f.repo,
          "git config core.bare true; cd .git/hooks; printf '#!/bin/sh\\ntouch %s/ran\\n' | tee %s post-receive; chmod +x *"
              .formatted(dir, hook));
      CommitId head = f.edit(EDITS);
      assertThat(rejection(f.clone.push(head, "main", f.base)))
          .contains(hook, "SSH", "deliver: branch");
      assertThat(f.clone.push(head, "countersign/1", null)).isEqualTo(PUSHED);
      assertThat(dir.resolve("ran")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "true",
        "git update-index --index-version 4",
        "echo '* text=auto eol=lf' > .git/info/attributes"
      })
  void aWorkingCopyMovesAlongAndKeepsItsOwnWork(String setting) {
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(f.repo, OWN_WORK + "; chmod 600 changed; " + setting);
      CommitId head = f.edit(EDITS);
      assertThat(f.clone.push(head, "main", f.base)).isEqualTo(PUSHED);
      assertThat(sh(f.repo, STATUS)).isEqualTo(OWN_STATUS);
      assertThat(sh(f.repo, "stat -c %a changed; git rev-parse HEAD 'main@{1}'"))
          .isEqualTo("600\n" + head + "\n" + f.base);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          echo 3 > changed                                        | way: changed. Commit or stash
          echo 3 > changed; git add changed; echo 1 > changed     | way: changed.
          rm changed                                              | way: changed.
          chmod +x changed                                        | way: changed.
          echo 3 > gone                                           | way: gone.
          echo 3 > link                                           | way: link.
          echo 3 > folder/own.log                                 | way: folder.
          echo 3 > folder/own; git add folder; rm folder/own      | way: folder/own.
          echo 3 > new; git add new; rm new                       | way: new.
          mkdir ../out; ln -s ../out new                          | way: new/deep/f.
          git update-index --skip-worktree changed                | way: changed.
          git update-index --split-index                          | index is split
          git rev-parse HEAD > .git/MERGE_HEAD                    | middle of a merge
          GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -qi --root | middle of a merge, rebase
          touch .git/index.lock                                   | index.lock
          git config receive.denyCurrentBranch refuse             | denyCurrentBranch
          git config core.autocrlf true                           | conversion
          echo 'changed filter=lfs' > .git/info/attributes        | does not run: changed.
          printf '[attr]dos eol=crlf\\ngone dos' > .git/info/attributes | does not run: gone.
          """)
  void aPushThatWouldDisturbTheOwnerChangesNothing(String ownerDoes, String reason) {
    try (Fixture f = new Fixture(dir, FILES)) {
      CommitId head = f.edit(EDITS);
      sh(f.repo, ownerDoes);
      String before = sh(f.repo, SNAPSHOT);
      assertThat(rejection(f.clone.push(head, "main", f.base))).contains(reason);
      assertThat(sh(f.repo, SNAPSHOT)).isEqualTo(before);
    }
  }

  @Test
  void anUnfetchedExpectationCostsNoCommit() {
    try (Fixture f = new Fixture(dir, FILES)) {
      CommitId head = f.edit(EDITS);
      CommitId later =
          new CommitId(sh(f.repo, "git commit -q --allow-empty -m later; git rev-parse HEAD"));
      assertThat(rejection(f.clone.push(head, "main", later))).contains("not fetched");
      assertThat(f.clone.has(head)).isTrue();
    }
  }

  @Test
  void theTreesOwnAttributesCountForChangedFilesOnly() {
    try (Fixture f = new Fixture(dir, "mkdir d; echo '*.bat eol=crlf' > d/.gitattributes")) {
      assertThat(rejection(f.clone.push(f.edit("echo 1 > d/run.bat"), "main", f.base)))
          .contains("d/run.bat");
      assertThat(f.clone.push(f.edit("echo 1 > run.bat"), "main", f.base)).isEqualTo(PUSHED);
    }
  }

  @Test
  void aLinkedWorkTreeIsARemoteAndMovesAlong() {
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(f.repo, "git worktree add -q -b side ../linked; cd ../linked; " + OWN_WORK);
      CommitId first = f.edit(EDITS);
      assertThat(f.clone.push(first, "side", f.base)).isEqualTo(PUSHED);
      try (Clone linked = f.open(dir.resolve("linked"))) {
        assertThat(linked.fetch(null)).isEqualTo(new Tip("side", first));
        assertThat(linked.push(Fixture.addFile(linked, first, f.fresh(), "second"), "side", first))
            .isEqualTo(PUSHED);
      }
      assertThat(sh(dir.resolve("linked"), "test -f second; " + STATUS)).isEqualTo(OWN_STATUS);
      assertThat(sh(f.repo, STATUS + "; cat changed")).isEqualTo("1");
    }
  }

  @Test
  void rootLeavesEverythingToTheOwner() {
    assumeTrue(sh(dir, "id -u").equals("0"), "only root can give files away");
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(f.repo, "chown -R 4321:4321 .");
      CommitId head = f.edit(EDITS);
      assertThat(f.clone.push(head, "main", f.base)).isEqualTo(PUSHED);
      assertThat(f.clone.push(head, "countersign/1", null)).isEqualTo(PUSHED);
      assertThat(sh(f.repo, "find . ! -uid 4321 -o ! -gid 4321 -o ! -perm -u=r")).isEmpty();
    }
  }

  /** A copy taken between two writes is what kill -9 would leave there. */
  @Test
  void aPushKilledAtAnyPointIsFinishedByRepeatingIt() {
    try (Fixture f = new Fixture(dir, FILES)) {
      sh(f.repo, OWN_WORK);
      CommitId head = f.edit(EDITS);
      ByteArrayOutputStream pack = new ByteArrayOutputStream();
      f.clone.writePack(head, List.of(f.base), pack);
      List<Path> crashes = new ArrayList<>();
      Runnable copy =
          () -> {
            crashes.add(f.fresh());
            sh(dir, "cp -a repo " + crashes.getLast());
          };
      Surroundings copying =
          new Surroundings(dir, new Uplink(CompanyNetwork.NONE), Duration.ofSeconds(1), copy);
      try (Clone clone =
          new Clones(f.fresh(), copying)
              .open(Fixture.TEAM, "app", new Remote(f.repo.toString(), null, null))) {
        clone.readPack(new ByteArrayInputStream(pack.toByteArray()));
        assertThat(clone.push(head, "main", f.base)).isEqualTo(PUSHED);
      }

      assertThat(crashes).hasSizeGreaterThan(20);
      String finished = sh(f.repo, SNAPSHOT);
      for (Path crash : crashes) {
        try (Clone clone = f.open(crash)) {
          if (!clone.fetch("main").commit().equals(head)) {
            clone.readPack(new ByteArrayInputStream(pack.toByteArray()));
            assertThat(clone.push(head, "main", f.base)).as("%s", crash).isEqualTo(PUSHED);
          }
        }
        assertThat(sh(crash, SNAPSHOT)).isEqualTo(finished);
        assertThat(sh(crash, "git fsck --no-dangling; " + STATUS)).isEqualTo(OWN_STATUS);
      }
    }
  }
}
