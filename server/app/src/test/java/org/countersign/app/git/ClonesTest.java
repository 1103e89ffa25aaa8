package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClonesTest {
  @TempDir Path dir;

  private Clone open(String url) {
    return new Clones(dir.resolve("cache")).open(Fixture.TEAM, "app", new Remote(url, null, null));
  }

  private Tip fetch(String folder, String branch) {
    try (Clone clone = open(dir.resolve(folder).toString())) {
      return clone.fetch(branch);
    }
  }

  @Test
  void anEmptyRepositoryNeedsAFirstCommitAndThenWorks() {
    sh(dir, "git init -q --bare -b unborn r.git");
    Refusal refusal = refusalOf(() -> fetch("r.git", null));
    assertThat(refusal.code()).isEqualTo("repository-empty");
    assertThat(refusal.reason()).contains("needs a first commit");

    sh(
        dir,
        "git init -q w; cd w; git commit -q --allow-empty -m 1; git push -q ../r.git HEAD:refs/heads/only");
    assertThat(fetch("r.git", null).branch()).isEqualTo("only");
    sh(dir, "git -C r.git branch other only");
    assertThat(refusalOf(() -> fetch("r.git", null)).reason())
        .contains("no default branch", "only, other");
    sh(dir, "git -C r.git branch master only");
    assertThat(fetch("r.git", null).branch()).isEqualTo("master");
    sh(dir, "git -C r.git symbolic-ref HEAD refs/heads/other");
    assertThat(fetch("r.git", null).branch()).isEqualTo("other");
    assertThat(refusalOf(() -> fetch("r.git", "none")).code()).isEqualTo("branch-missing");
    assertThat(refusalOf(() -> fetch("r.git", "Other")).code()).isEqualTo("branch-missing");
    assertThat(refusalOf(() -> fetch("r.git", "../x")).code()).isEqualTo("branch-invalid");
  }

  @Test
  void aCacheIsNobodysRepositoryNotEvenThroughALink() {
    sh(dir, "git init -q --bare cache/other/r.git; ln -s cache/other link");

    assertThat(refusalOf(() -> fetch("cache/other/r.git", null)).code()).isEqualTo("not-permitted");
    assertThat(refusalOf(() -> fetch("link/r.git", null)).code()).isEqualTo("not-permitted");
  }

  @Test
  void whatCannotBeUsedIsRefusedByName() {
    sh(
        dir,
        "git init -q --object-format=sha256 new; git -C new commit -q --allow-empty -m 1; mkdir plain");
    sh(
        dir,
        "git init -q full; cd full; echo 1 > f; git add f; git commit -qm 1; git config uploadpack.allowFilter true; git clone -q -n --filter=blob:none file://$PWD ../partial");
    assertThat(refusalOf(() -> fetch("new", null)).reason()).contains("SHA-256");
    assertThat(refusalOf(() -> fetch("partial", null)).code()).isEqualTo("repository-incomplete");
    for (String folder : List.of("plain", "none")) {
      Refusal refusal = refusalOf(() -> fetch(folder, null));
      assertThat(refusal.code()).isEqualTo("repository-unreachable");
      assertThat(refusal.kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "relative/path",
        "git://localhost/r",
        "ext::sh -c x",
        "ftp://localhost/r",
        "https://u:hunter2@localhost/r",
        "/a\nb"
      })
  void anUnusableUrlIsRefusedWithoutBeingRepeated(String url) {
    Refusal refusal = refusalOf(() -> open(url).close());
    assertThat(refusal.code()).isEqualTo("repository-url-invalid");
    assertThat(refusal.getMessage() + new Remote(url, "hunter2", null)).doesNotContain("hunter2");
  }

  @Test
  void aShallowCloneWorksBeforeAndAfterItIsDeepened() {
    sh(
        dir,
        "git init -q -b main full; cd full; for i in 1 2 3; do echo $i > f; git add f; git commit -qm $i; done; git clone -q --depth 1 file://$PWD ../shallow");
    try (Clone clone = open("file://" + dir.resolve("shallow"))) {
      CommitId base = clone.fetch(null).commit();
      CommitId head = Fixture.addFile(clone, base, dir.resolve("w"), "new");
      assertThat(clone.push(head, "main", base)).isEqualTo(new PushResult.Pushed());
      sh(
          dir,
          "cd shallow; git fsck; git fetch -q --unshallow; git checkout -q -b side HEAD~3; git commit -q --allow-empty -m side");
      Path folder = dir.resolve("side");
      clone.export(clone.fetch("side").commit(), folder);
      assertThat(folder.resolve("f")).hasContent("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rm -rf $PWD",
        "rm -f objects/pack/*",
        "for f in objects/pack/*.pack; do truncate -s 40 $f; done",
        "for f in objects/pack/*.idx; do echo junk > $f; done",
        "for f in objects/pack/*.pack; do printf junkjunk | dd of=$f bs=1 seek=2000 conv=notrunc status=none; done",
        "for f in config HEAD tips shallow packed-refs; do echo '[junk' > $f; done",
        "touch config.lock HEAD.lock shallow.lock tips.new objects/incoming_1.pack"
      })
  void aDamagedCacheMendsItself(String damage) {
    sh(dir, "git init -q r; cd r; seq 5000 > f; git add f; git commit -qm 1");
    CommitId base = fetch("r", null).commit();
    sh(dir, "cd cache/*/*.git; chmod -R u+w .; " + damage);
    try (Clone clone = open(dir.resolve("r").toString())) {
      clone.checkout(base, base, dir.resolve("w"));
      sh(dir, "cmp w/f r/f; git -C w fsck; cd r; git commit -q --allow-empty -m 2");
      assertThat(clone.contains(clone.fetch(null).commit(), base)).isTrue();
    }
  }

  @Test
  void aPackBringsBackACommitAfterTheCacheIsLostInUse() {
    try (Fixture f = new Fixture(dir, "seq 5000 > f")) {
      CommitId head = f.edit("echo more > g");
      ByteArrayOutputStream pack = new ByteArrayOutputStream();
      f.clone.writePack(head, List.of(f.base), pack);
      assertThat(pack.size()).isLessThan(1000);
      sh(dir, "rm -rf folder0");

      assertThat(f.clone.has(head)).isFalse();
      assertThat(refusalOf(() -> f.clone.files(head)).code()).isEqualTo("commit-missing");
      sh(dir, "rm -rf folder0");
      f.clone.readPack(new ByteArrayInputStream(pack.toByteArray()));
      assertThat(f.clone.has(head)).as("without its base").isFalse();
      assertThat(f.paths(head)).containsExactly("g");
      assertThat(refusalOf(() -> f.clone.readPack(new ByteArrayInputStream(new byte[40]))).code())
          .isEqualTo("git-failed");
      assertThat(refusalOf(() -> f.clone.files(new CommitId("1".repeat(40)))).code())
          .isEqualTo("commit-missing");
      assertThat(f.clone.has(head)).as("after others' failures").isTrue();
    }
  }

  @Test
  void tasksShareACacheAndCombiningItsPacksLosesNoCommit() throws Exception {
    sh(dir, "git init -q r; cd r; seq 5000 > f; git add f; git commit -qm 1");
    Clones clones = new Clones(dir.resolve("cache"));
    Remote remote = new Remote(dir.resolve("r").toString(), null, null);
    List<Future<CommitId>> heads = new ArrayList<>();
    try (ExecutorService pool = Executors.newFixedThreadPool(6)) {
      for (int i = 0; i < Cache.MOST_PACKS + 6; i++) {
        String name = "task" + i;
        heads.add(
            pool.submit(() -> {
              try (Clone clone = clones.open(Fixture.TEAM, "app", remote)) {
                return Fixture.addFile(clone, clone.fetch(null).commit(), dir.resolve(name), name);
              }
            }));
      }
    }
    try (Clone clone = clones.open(Fixture.TEAM, "app", remote);
        Clone otherTeam = clones.open(new UUID(3, 4), "app", remote)) {
      for (Future<CommitId> head : heads) {
        assertThat(clone.has(head.get())).isTrue();
        assertThat(otherTeam.has(head.get())).isFalse();
      }
    }
    assertThat(Integer.parseInt(sh(dir, "find cache -name '*.pack' | wc -l"))).isLessThan(10);
    assertThat(Integer.parseInt(sh(dir, "find cache -path '*/objects/??/*' | wc -l")))
        .as("loose objects")
        .isLessThan(Cache.MOST_PACKS);
  }
}
