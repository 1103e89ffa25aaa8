package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.egress.Target;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.scan.Scanner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LfsTest {
  /** CRLF in the attributes, as an editor on Windows leaves it. */
  static final String REPOSITORY =
      """
      git lfs install --local --skip-repo > /dev/null
      printf '*.png filter=lfs -text\\r\\ndata/** filter=lfs -text\\r\\nmy[[:space:]]file filter=lfs\\r\\n' > .gitattributes
      mkdir data; printf '\\211PNG\\r\\n\\0\\0\\0' > logo.png; printf 'one\\r\\ntwo\\r\\n' > data/rows.csv
      echo hush > data/hidden.txt; echo plain > notes.txt
      """;

  private static final String BASIC =
      "Basic " + Base64.getEncoder().encodeToString("u:tok".getBytes(UTF_8));

  @TempDir Path dir;

  @BeforeAll
  static void needsGitLfs(@TempDir Path any) {
    Fixture.require(!sh(any, "type -P git-lfs || true").isEmpty(), "git-lfs");
  }

  @Test
  void aWorkspaceHoldsTheContentAndComesBackUnchanged() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      assertThat(sh(f.repo, "git cat-file -p HEAD:logo.png")).startsWith("version https://git-lfs");
      Path folder = f.workspace(f.base);
      assertThat(sh(folder, "diff -r -x .git . " + f.repo + "; git status --porcelain")).isEmpty();
      assertThat(f.clone.notes(f.base)).isEmpty();
      assertThat(f.clone.sameTree(f.collect("touch logo.png"), f.base)).isTrue();
      assertThat(f.text(f.base, "data/rows.csv")).isEqualTo("one\r\ntwo\r\n");
      assertThat(refusalOf(() -> f.clone.read(f.base, "data/rows.csv", 9)).getMessage())
          .contains("10 bytes");
    }
  }

  @Test
  void aResultIsTheTreeThatGitLfsMakesAndOutlivesTheCache() {
    String edits =
        """
        printf 'three\\r\\n' >> data/rows.csv; echo a > new.png; echo b > UPPER.PNG; : > empty.png; echo c > 'my file'
        chmod +x logo.png; mkdir Data sub; echo d > Data/rows.csv; echo '*.psd filter=lfs' > sub/.gitattributes; echo e > sub/a.psd
        """;
    try (Fixture f = new Fixture(dir, REPOSITORY);
        Clone later = f.open(f.repo)) {
      CommitId head = f.edit(edits);
      ByteArrayOutputStream kept = new ByteArrayOutputStream();
      f.clone.writePack(head, List.of(f.base), kept);
      later.fetch(null);
      later.readPack(new ByteArrayInputStream(kept.toByteArray()));
      assertThat(later.push(head, "task", null)).isEqualTo(new PushResult.Pushed());

      assertThat(
              sh(
                  f.repo,
                  "git checkout -q task; git lfs fsck; cat data/rows.csv sub/a.psd; git lfs ls-files -n"))
          .isEqualTo(
              "Git LFS fsck OK\none\r\ntwo\r\nthree\r\ne\ndata/hidden.txt\ndata/rows.csv\nlogo.png\nmy file\nnew.png\nsub/a.psd");
      assertThat(
              sh(
                  f.repo,
                  "git checkout -q main\n"
                      + edits
                      + "git add -A; git diff --cached --name-only task"))
          .isEmpty();
    }
  }

  @Test
  void scannerApproverAndReviewerSeeTheContent() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      CommitId first = f.edit("echo three >> data/rows.csv");
      // Without the attribute the pointer stays, and a later task could bring the attribute back.
      CommitId head = f.commit(f.collect(first, ": > .gitattributes"), f.base);
      for (CommitId each : List.of(first, head)) {
        assertThat(scanned(f.clone, f.base, each))
            .containsEntry("data/rows.csv", "one\r\ntwo\r\nthree\n");
        assertThat(f.clone.diff(f.base, each).files().getLast().patch())
            .endsWith("two\r\n+three\n");
      }
      Path folder = f.fresh();
      f.clone.checkout(first, f.base, folder);
      assertThat(sh(folder, "git status --porcelain; git diff base; git show"))
          .contains("+three")
          .doesNotContain("sha256", " M ");

      sh(dir, "rm -r folder0/*/*/lfs");
      assertThat(refusalOf(() -> scanned(f.clone, f.base, first)).code())
          .isEqualTo("lfs-object-missing");
      assertThat(f.clone.diff(f.base, first).files().getLast().truncated()).isTrue();
      assertThat(f.clone.push(first, "task", null)).isInstanceOf(PushResult.Rejected.class);
    }
  }

  @Test
  void aHiddenFileIsNeitherFetchedNorReachedByAMadeUpPointer() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      Sight sight =
          f.clone.sight(
              f.base, f.base, PathView.WHOLE, PathRules.of(List.of("*.png", "*.txt", "new/**")));
      Path folder = f.fresh();
      f.clone.checkout(sight, folder);
      assertThat(
              sh(
                  dir,
                  "cmp repo/logo.png %s/logo.png; grep -rl hush folder* || true".formatted(folder)))
          .isEmpty();

      sh(
          folder,
          """
          git -C ../repo cat-file -p HEAD:data/hidden.txt > logo.png; mkdir new; sed 's/$/\\r/' logo.png > new/crlf.txt
          (cat logo.png; printf '%2000s' more) > new/padded.txt; echo own > own.png
          """);
      Tree tree =
          f.clone.widen(f.clone.collect(folder, sight.commit(), f.base, Set.of(), 9999), sight);
      assertThat(tree.notes())
          .containsExactly(
              "Left out, as only the server writes LFS pointers: logo.png, new/crlf.txt, new/padded.txt.");
      CommitId head = f.commit(tree, f.base);
      assertThat(f.paths(head)).containsExactly("own.png");
      assertThat(f.clone.push(head, "task", null)).isEqualTo(new PushResult.Pushed());
      assertThat(sh(f.repo, "git lfs ls-files -n task")).contains("own.png");
    }
  }

  @Test
  void aRunIsToldWhichFilesStayPointersAndTheyMayBeMoved() {
    String script =
        REPOSITORY
            + """
            printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\nsize 999999999\\n' 0 > huge.png
            """;
    try (Fixture f = new Fixture(dir, script)) {
      sh(f.repo, "rm $(grep -rl hush .git/lfs); sed -i s/one/ONE/ $(grep -rl two .git/lfs)");
      assertThat(f.clone.notes(f.base))
          .satisfiesExactlyInAnyOrder(
              note ->
                  assertThat(note)
                      .contains("pointers", "data/hidden.txt", "does not have the object"),
              note -> assertThat(note).contains("data/rows.csv", "digest"),
              note -> assertThat(note).contains("huge.png", "512 MiB"));
      assertThat(sh(f.workspace(f.base), "cat data/rows.csv")).startsWith("version ");
      CommitId head = f.edit("mv huge.png moved.png");
      assertThat(f.paths(head)).containsExactly("huge.png", "moved.png");
      assertThat(scanned(f.clone, f.base, head)).isEmpty();
    }
  }

  @Test
  void twoEditsOfOneFileConflictWithoutMarkersInThePointer() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      MergeResult merged =
          f.clone.merge(f.edit("echo a > logo.png"), f.base, f.edit("echo b > logo.png"));
      assertThat(
              f.text(f.commit(((MergeResult.Conflict) merged).withMarkers(), f.base), "logo.png"))
          .isEqualTo("b\n");
    }
  }

  @Test
  void objectsTravelByTheBatchApiAheadOfThePush() throws IOException {
    try (GitHttpServer server = new GitHttpServer(dir, "tok", null);
        Clone clone = served(server, _ -> true)) {
      LfsStandIn lfs = new LfsStandIn(server, dir.resolve("r.git"), BASIC);
      CommitId base = clone.fetch(null).commit();
      CommitId head = Fixture.addFile(clone, base, dir.resolve("a"), "new.png");
      sh(dir, "cmp a/logo.png repo/logo.png");

      lfs.uploadStatus = 413;
      assertThat(((PushResult.Rejected) clone.push(head, "main", base)).reason())
          .contains("no room");
      lfs.uploadStatus = 503;
      assertThat(refusalOf(() -> clone.push(head, "main", base)).kind())
          .isEqualTo(Refusal.Kind.UNAVAILABLE);
      assertThat(clone.fetch(null).commit()).isEqualTo(base);
      lfs.uploadStatus = 200;
      assertThat(clone.push(head, "main", base)).isEqualTo(new PushResult.Pushed());
      assertThat(lfs.transfers).containsOnly("GET " + BASIC, "PUT " + BASIC);
      assertThat(
              sh(
                  dir,
                  "git clone -q -c filter.lfs.process='git-lfs filter-process' %s/r.git b 2> /dev/null; cat b/new.png"
                      .formatted(server.url().replace("//", "//u:tok@"))))
          .isEqualTo("new");

      Fixture.addFile(
          clone,
          head,
          dir.resolve("c"),
          "other.png; printf '[lfs]\\nurl = %s/other' > .lfsconfig".formatted(server.url()));
      CommitId elsewhere = Fixture.addFile(clone, head, dir.resolve("c"), "notes.txt");
      assertThat(((PushResult.Rejected) clone.push(elsewhere, "main", head)).reason())
          .contains(".lfsconfig");
    }
  }

  @ParameterizedTest
  @CsvSource({"true,false", "true,true", "false,false", "false,true"})
  void otherStorageNeedsAPermitAndGetsNoCredential(boolean permitted, boolean redirected)
      throws IOException {
    try (GitHttpServer server = new GitHttpServer(dir, "tok", null);
        GitHttpServer other = new GitHttpServer(dir, "", null);
        Clone clone =
            served(server, target -> permitted || server.url().endsWith(":" + target.port()))) {
      LfsStandIn storage = new LfsStandIn(other, dir.resolve("r.git"), "");
      new LfsStandIn(server, dir.resolve("r.git"), BASIC).storage =
          redirected
              ? "%s/away/%d/".formatted(server.url(), URI.create(other.url()).getPort())
              : storage.storage;
      List<String> notes = clone.notes(clone.fetch(null).commit());
      if (permitted) {
        assertThat(notes).isEmpty();
        assertThat(storage.transfers).containsOnly("GET null");
      } else {
        assertThat(notes).singleElement().asString().contains("pointers", "logo.png", "operator");
        assertThat(storage.transfers).isEmpty();
      }
    }
  }

  /** Leaves r.git with the objects, and the working copy repo. */
  static void makeRemote(Path dir) {
    sh(
        dir,
        "git init -q -b main repo; cd repo\n"
            + REPOSITORY
            + "git add -A; git commit -qm base; git clone -q --bare . ../r.git; cp -r .git/lfs ../r.git");
  }

  private Clone served(GitHttpServer server, Predicate<Target> permitted) {
    makeRemote(dir);
    return new Clones(dir.resolve("cache"))
        .open(Fixture.TEAM, "app", new Remote(server.url() + "/r.git", "u:tok", null, permitted));
  }

  private static Map<String, String> scanned(Clone clone, CommitId base, CommitId head) {
    Map<String, String> read = new HashMap<>();
    clone.additions(
        base,
        head,
        () ->
            new Additions.Reader() {
              @Override
              public void name(String path, String part) {}

              @Override
              public void content(String path, String id, InputStream content, Scanner.Added lines)
                  throws IOException {
                read.put(path, new String(content.readAllBytes(), UTF_8));
              }
            });
    return read;
  }
}
