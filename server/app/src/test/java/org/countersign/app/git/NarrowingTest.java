package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.countersign.core.CommitId;
import org.countersign.core.brief.PathRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NarrowingTest {
  private static final PathRules GRANTED = PathRules.of(List.of("api/**", "docs/*.md"));

  /** The hidden file is the larger twin of a granted one, so git stores one as a delta of it. */
  private static final String REPOSITORY =
      """
      mkdir -p api docs/hush-plans hush-core
      seq 2000 > api/orders.txt; { seq 2000; echo hush-figures; } > hush-core/orders.txt
      echo hush-old > api/gone.txt; printf 'target/\\n*.log\\nhush-ignored\\n' > .gitignore
      git add -A; git commit -qm hush-message --author 'hush-author <hush@example.org>'
      git repack -adq; rm api/gone.txt
      echo guide > docs/guide.md; echo hush-plan > docs/hush-plans/a.md; echo hush-note > docs/hush.txt
      echo run > api/run.sh; chmod +x api/run.sh; echo kept > api/kept.log; echo raw > $'api/caf\\xe9'
      ln -s orders.txt api/latest; echo '*.hush filter=lfs' > .gitattributes
      """;

  @TempDir Path dir;

  @Test
  void aWorkspaceHoldsNoHiddenObjectOrName() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      CommitId head = f.edit("echo more >> docs/guide.md; echo hush-new > hush-core/new");
      CommitId base = f.clone.narrow(f.base, f.base, GRANTED);
      CommitId standIn = f.clone.narrow(head, f.base, GRANTED);
      Path folder = f.fresh();
      f.clone.checkout(standIn, base, folder);

      assertThat(everythingIn(folder)).contains("guide.md", "1999").doesNotContain("hush", "owner");
      assertThat(everythingIn(f.workspace(head))).contains("hush-figures", "hush-plans");
      assertThat(sh(folder, "git status --porcelain; git fsck --strict --unreachable")).isEmpty();
      assertThat(sh(folder, "rm .git/shallow; git log --format=%H%B; git diff --name-only base"))
          .isEqualTo(standIn + "\n" + base + "\ndocs/guide.md");
      assertThat(f.clone.notes(standIn)).isEmpty();
      assertThat(f.text(standIn, "api/latest")).startsWith("1\n");
      assertThat(f.clone.read(standIn, "docs/hush.txt", 100)).isEmpty();
    }
  }

  @Test
  void aStandInDependsOnTheGrantedPathsAlone() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      sh(f.repo, "echo later > hush-core/later; git add -A; git commit -qm later");
      try (Clone other = f.open(f.repo)) {
        CommitId later = other.fetch(null).commit();

        assertThat(other.narrow(later, later, GRANTED))
            .isEqualTo(f.clone.narrow(f.base, f.base, GRANTED));
      }
    }
  }

  @Test
  void grantedChangesComeBackAndAllElseStays() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      Tree tree =
          work(
              f,
              f.base,
              GRANTED,
              """
              echo new > api/new; rm -r docs; chmod -x api/run.sh; echo more >> api/kept.log
              mkdir -p hush-core api/target/deep; echo mine > hush-core/orders.txt; echo x > stray
              echo out > api/target/deep/out; echo out > api/build.log; : > .gitignore; mkfifo api/pipe
              """);

      assertThat(f.paths(f.commit(tree, f.base)))
          .containsExactly("api/kept.log", "api/new", "api/run.sh", "docs/guide.md");
      assertThat(tree.notes())
          .satisfiesExactly(
              note -> assertThat(note).endsWith("devices: api/pipe."),
              note -> assertThat(note).endsWith("covers them: api/build.log, api/target/deep/out."),
              note -> assertThat(note).endsWith("paths: .gitignore, hush-core/orders.txt, stray."));
    }
  }

  @Test
  void withTheRealBaseBuildOutputDoesNotCountAgainstTheLimit() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      CommitId standIn = f.clone.narrow(f.base, f.base, GRANTED);
      Path folder = f.workspace(standIn);
      sh(folder, "mkdir target; seq 1000 > target/out; echo new > api/new");
      Tree tree = f.clone.collect(folder, standIn, f.base, Set.of(), 10);

      assertThat(f.paths(f.commit(f.clone.widen(tree, f.base, GRANTED), f.base)))
          .containsExactly("api/new");
    }
  }

  @Test
  void aClashOfFileAndFolderNeverDeletesWhatIsHidden() {
    try (Fixture f =
        new Fixture(
            dir,
            "mkdir a.md c.md; echo h > a.md/hush; echo h > b; echo 1 > c.md/1.md; echo d > d.md")) {
      Tree tree =
          work(
              f,
              f.base,
              PathRules.of(List.of("**/*.md")),
              "rm -r c.md d.md; mkdir b d.md; for f in a.md b/x.md c.md d.md/x.md; do echo x > $f; done");

      assertThat(f.paths(f.commit(tree, f.base)))
          .containsExactly("c.md", "c.md/1.md", "d.md", "d.md/x.md");
      assertThat(tree.notes()).singleElement().asString().endsWith("place: a.md, b/x.md.");
    }
  }

  @Test
  void anUntouchedWorkspaceGivesTheBaseAlsoWhenItIsOddOrEmpty() {
    try (Fixture f = new Fixture(dir, "true")) {
      CommitId odd =
          f.plumb(
              """
              b=$(blob x); h=$(blob hush); api=$(entry 100644 hush $h | tree)
              { entry 40000 . $(entry 40000 api $api | tree); entry 100644 api/hush $h
                entry 040000 api $({ entry 40000 empty $(tree </dev/null); entry 100664 legacy $b; } | tree)
              } | tree
              """);
      for (PathRules paths : List.of(GRANTED, PathRules.of(List.of("nothing/**")))) {
        Tree tree = work(f, odd, paths, "true");

        assertThat(everythingIn(f.workspace(f.clone.narrow(odd, odd, paths))))
            .doesNotContain("hush");
        assertThat(f.clone.sameTree(tree, odd)).isTrue();
        assertThat(tree.notes()).isEmpty();
      }
    }
  }

  @Test
  void aLostResultIsRefusedAndCostsNoOtherTaskItsCommit() {
    try (Fixture f = new Fixture(dir, REPOSITORY)) {
      CommitId waiting = f.edit("echo new > new");
      Tree lost = new Tree("1".repeat(40), List.of());

      assertThat(refusalOf(() -> f.clone.widen(lost, f.base, GRANTED)).code())
          .isEqualTo("commit-missing");
      assertThat(f.clone.has(waiting)).isTrue();
    }
  }

  private static Tree work(Fixture f, CommitId base, PathRules paths, String script) {
    return f.clone.widen(f.collect(f.clone.narrow(base, base, paths), script), base, paths);
  }

  /** Every name, every file's bytes, and every object unpacked, reachable or not. */
  private static String everythingIn(Path workspace) {
    return sh(
        workspace,
        "find .; find . -type f -exec cat {} +; git cat-file --batch-all-objects --batch");
  }
}
