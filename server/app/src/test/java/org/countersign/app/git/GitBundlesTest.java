package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.task.Diff;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitBundlesTest {
  @TempDir Path dir;

  @Test
  void gitReadsOursAndACheckLeavesNothingInTheClone() throws IOException {
    try (Fixture f = new Fixture(dir, "mkdir docs; seq 9 > docs/a");
        Clone other = f.open(f.repo)) {
      CommitId head = f.edit("echo new > docs/b");
      byte[] bundle = GitBundles.write(f.clone, head, f.base);
      other.fetch(null);

      GitBundles.Checked checked = GitBundles.check(other, bundle, f.base);

      assertThat(checked.commit()).isEqualTo(head);
      assertThat(checked.diff().files())
          .extracting(Diff.File::patch)
          .containsExactly("@@ -0,0 +1 @@\n+new\n");
      assertThat(other.has(head)).isFalse();
      Files.write(dir.resolve("ours"), bundle);
      assertThat(sh(f.repo, "git fetch -q ../ours countersign/result; git show FETCH_HEAD:docs/b"))
          .isEqualTo("new");
    }
  }

  @Test
  void damageIsRefusedWhereverItIs() {
    try (Fixture f = new Fixture(dir, "echo one > a")) {
      byte[] bundle = GitBundles.write(f.clone, f.edit("echo two > a"), f.base);
      int pack = Names.raw(bundle).indexOf("PACK");
      Random random = new Random(1);
      for (int i = 0; i < 100; i++) {
        byte[] changed = bundle.clone();
        changed[random.nextInt(pack, bundle.length)] ^= (byte) (1 << random.nextInt(8));
        assertThat(why(f, changed)).isNotEmpty();
        assertThat(why(f, Arrays.copyOf(bundle, random.nextInt(bundle.length)))).isNotEmpty();
      }
    }
  }

  @Test
  void onlyWhatAWorkerCouldHaveLeftOnTheBasePasses() throws IOException {
    try (Fixture f = new Fixture(dir, "echo one > a")) {
      Map<String, String> cases =
          Map.of(
              "echo 2 > a; git commit -qam 2; echo 3 > a; git commit -qam 3", "does not build on",
              "git commit -q --allow-empty -m same", "changes no file",
              "git update-index --add --cacheinfo 160000,$base,sub; git commit -qm sub",
                  "submodule",
              "with \"040000 tree $(git mktree < /dev/null)\tnothing\"", "empty folder",
              "with \"100644 blob $(git rev-parse :a)\t.GIT\"", "malformed object",
              "with \"100644 blob $(git rev-parse :a)\t.git:x\"", "unsafe on a disk",
              "head -c 33M /dev/zero > b; (echo; cat b) > c; git add .; git commit -qm big",
                  "more than 64 MiB",
              "head -c 1M /dev/zero > b; with \"$(seq -f \"100644 blob $(git hash-object -w b)\t%g\" 65)\"",
                  "64 MiB in all",
              "t=$(git rev-parse HEAD:); for i in 1 2 3; do t=$(seq -f \"040000 tree $t\t%g\" 50 | git mktree); done; with \"040000 tree $t\tmany\"",
                  "too many, or too long",
              "with \"040000 tree $(git rev-parse HEAD:)\t$(printf %05000d 1)\"",
                  "too many, or too long");
      for (var each : cases.entrySet()) {
        sh(
            f.repo,
            """
            base=%s; git reset -q --hard $base
            with() { git reset -q --soft $(git commit-tree -p $base -m odd $( (git ls-tree $base; echo "$1") | git mktree)); }
            %s
            (printf '# v2 git bundle\\n-%%s\\n%%s HEAD\\n\\n' $base $(git rev-parse HEAD); printf 'HEAD\\n^%%s\\n' $base | git pack-objects -q --window=0 --revs --stdout) > ../theirs
            """
                .formatted(f.base, each.getKey()));
        assertThat(why(f, Files.readAllBytes(dir.resolve("theirs"))))
            .as(each.getKey())
            .contains(each.getValue());
      }
    }
  }

  @Test
  void aCommitWhoseFilesAreLeftOutIsRefused() throws IOException {
    try (Fixture f = new Fixture(dir, "echo one > a")) {
      sh(
          f.repo,
          """
          echo two > a; git commit -qam two
          (printf '# v2 git bundle\\n-%s\\n%s HEAD\\n\\n' $(git rev-parse HEAD^ HEAD); git rev-parse HEAD HEAD^{tree} | git pack-objects -q --stdout) > ../theirs
          """);
      assertThat(why(f, Files.readAllBytes(dir.resolve("theirs")))).contains("is missing");
    }
  }

  @Test
  void aChangeThatFitsNoEnvelopeIsNotWritten() {
    try (Fixture f = new Fixture(dir, "echo one > a")) {
      CommitId head = f.edit("head -c 4M /dev/urandom > a");
      assertThat(refusalOf(() -> GitBundles.write(f.clone, head, f.base)).code())
          .isEqualTo("bundle-too-large");
    }
  }

  private static String why(Fixture f, byte[] bundle) {
    Refusal refusal = refusalOf(() -> GitBundles.check(f.clone, bundle, f.base));
    assertThat(refusal.code()).isEqualTo("bundle-unsound");
    return refusal.reason();
  }
}
