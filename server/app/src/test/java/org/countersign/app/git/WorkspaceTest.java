package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.refusalOf;
import static org.countersign.app.git.Fixture.sh;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
  private static final String ODD_FILES =
      """
      mkdir docs; echo x > 'docs/Größe 1.md'; echo raw > $'caf\\xe9'; echo nl > $'a\\nb'; echo t > 'lit\\xe9'
      echo dash > ./-rf; printf 'a\\r\\nb\\n' > mixed.txt; printf '$Id$' > id.c; echo run > run.sh; chmod +x run.sh
      echo 2 > v2.txt; ln -s v2.txt latest; ln -s v3.txt next; ln -s docs/ slash; ln -s ./docs///x// doubled
      ln -s $'../\\xff/' up; ln -s $'/\\xff' absolute; : > empty
      git add -A; git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,lib/shared
      mkdir -p lib/shared
      printf '*.txt text eol=crlf\\n*.c ident\\n*.bin filter=lfs diff=lfs\\n' > .gitattributes
      git add .gitattributes; git commit -qm odd; echo '* -text -ident' > .git/info/attributes
      """;

  @TempDir Path dir;

  @Test
  void aCheckoutIsByteForByteAndGitWorksInIt() {
    try (Fixture f = new Fixture(dir, ODD_FILES)) {
      CommitId head = f.edit("echo 3 > v2.txt");
      Path folder = f.fresh();
      f.clone.checkout(head, f.base, folder);

      assertThat(sh(folder, "git status --porcelain; git fsck --no-dangling; git remote"))
          .isEmpty();
      assertThat(sh(folder, "git diff --name-only base; git log --format=%H"))
          .isEqualTo("v2.txt\n" + head + "\n" + f.base);
      assertThat(sh(folder, "grep -rlF " + dir + " .git || true; find . -type f -links +1"))
          .isEmpty();
      sh(
          folder,
          "echo 2 > v2.txt; diff -r --no-dereference -x .git . "
              + f.repo
              + "; test -x run.sh -a ! -x id.c");
      assertThat(
              sh(
                  folder,
                  "unset ${!GIT_A*} ${!GIT_COM*}; git commit -qam back; git diff base; git log -1 --format=%an"))
          .isEqualTo("Countersign bot");
      assertThat(f.clone.sameTree(f.clone.collect(folder, head, f.base, Set.of(), 10), f.base))
          .isTrue();
      assertThat(f.clone.sameTree(f.collect("true"), head)).isFalse();
    }
  }

  @Test
  void namesAreTrueAndTheStartOfARunSaysWhatIsMissing() {
    try (Fixture f = new Fixture(dir, ODD_FILES)) {
      assertThat(f.clone.files(f.base))
          .containsKeys("docs/Größe 1.md", "caf\\xe9", "lit\\x5cxe9", "a\nb", "lib/shared");
      assertThat(f.text(f.base, "caf\\xe9")).isEqualTo("raw\n");
      assertThat(f.text(f.base, "lit\\x5cxe9")).isEqualTo("t\n");
      assertThat(f.clone.notes(f.base))
          .singleElement()
          .asString()
          .contains("Submodules", "lib/shared", "no url");
    }
  }

  @Test
  void readingFollowsLinksOnlyInsideTheTree() {
    try (Fixture f =
        new Fixture(
            dir,
            "mkdir d; echo rules > d/AGENTS.md; ln -s d e; ln -s e/AGENTS.md CLAUDE.md; echo s > ../s; ln -s ../s out; ln -s $PWD/d/AGENTS.md abs; ln -s loop loop")) {
      assertThat(f.text(f.base, "CLAUDE.md")).isEqualTo("rules\n");
      for (String path : List.of("out", "abs", "loop", "d", "none", "../s")) {
        assertThat(f.clone.read(f.base, path, 100)).as(path).isEmpty();
      }
      assertThat(refusalOf(() -> f.clone.read(f.base, "CLAUDE.md", 5)).code())
          .isEqualTo("file-too-large");
      assertThat(f.clone.notes(f.base)).isEmpty();
    }
  }

  @Test
  void aHostileTreeWritesNothingOutsideAndComesBackUnchanged() {
    try (Fixture f = new Fixture(dir, "mkdir ../outside")) {
      CommitId odd =
          f.plumb(
              """
              b=$(blob x); t=$(entry 100644 planted $b | tree); out=$(blob ../outside)
              { entry 40000 .. $t; entry 40000 .GIT $t; entry 40000 .git $t; entry 100644 ../planted $b
                entry 120000 a $out; entry 40000 a $t; entry 100644 a/planted $b; entry 120000 blank $(blob '')
                entry 40000 empty $(tree </dev/null); entry 100664 legacy $b; entry 040000 padded $(entry 100644 f $b | tree)
                entry 100644 $(printf 'n%.0s' {1..300}) $b; } | tree
              """);
      Path folder = f.workspace(odd);

      assertThat(sh(dir, "find . -name planted")).isEmpty();
      assertThat(sh(folder, "ls")).isEqualTo("a\nlegacy\npadded");
      assertThat(f.clone.sameTree(f.clone.collect(folder, odd, odd, Set.of(), 0), odd)).isTrue();
      assertThat(f.clone.notes(odd)).singleElement().asString().contains(".git/planted", "blank");
      CommitId edited = f.commit(f.collect(odd, "echo y > new"), odd);
      assertThat(f.clone.changes(odd, edited)).extracting(Change::path).containsExactly("new");
    }
  }

  @Test
  void anExportReplacesALinkThatStandsInItsWay() {
    try (Fixture f = new Fixture(dir, "mkdir d; echo 1 > d/f; echo 2 > g")) {
      sh(dir, "mkdir target outside; ln -s ../outside target/d; ln -s ../outside/g target/g");
      f.clone.export(f.base, dir.resolve("target"));
      assertThat(sh(dir, "ls outside; cat target/d/f target/g; ls -A target"))
          .isEqualTo("1\n2\nd\ng");
    }
  }

  @Test
  void onlyTheBasesIgnoreRulesCountAndTrackedFilesAlwaysDo() {
    try (Fixture f =
        new Fixture(
            dir,
            "printf '\\xef\\xbb\\xbf*.log\\r\\nbuild/\\r\\n!keep.log\\r\\n' > .gitignore; mkdir build deps sub; echo 1 | tee build/tracked deps/tracked; echo /only > sub/.gitignore")) {
      Path folder = f.workspace(f.base);
      sh(
          folder,
          "echo hidden > .gitignore; echo 2 | tee a.log keep.log hidden build/{tracked,out} deps/{tracked,lib} deps2 sub/only only");
      Tree tree = f.clone.collect(folder, f.base, f.base, Set.of("deps/"), 1000);
      CommitId head = f.commit(tree, f.base);

      assertThat(f.paths(head))
          .containsExactly(
              ".gitignore", "build/tracked", "deps/tracked", "deps2", "hidden", "keep.log", "only");
      assertThat(tree.notes()).singleElement().asString().contains("a.log", "sub/only");

      Path second = f.fresh();
      f.clone.checkout(head, f.base, second);
      sh(second, "echo 3 | tee b.log sub/hidden");
      CommitId again = f.commit(f.clone.collect(second, head, f.base, Set.of(), 1000), f.base);
      assertThat(f.clone.changes(head, again))
          .extracting(Change::path)
          .containsExactly("sub/hidden");
    }
  }

  @Test
  void gitFoldersPipesAndTheTargetsOfLinksAreNeverRead() {
    try (Fixture f =
        new Fixture(
            dir, "mkdir d; echo 1 | tee d/f piped; mkdir ../host; echo secret > ../host/f")) {
      Tree tree =
          f.collect(
              """
              echo evil > .git/hooks; mkdir -p n; echo kept > n/file; mkfifo pipe; rm piped; mkfifo piped
              for g in .git .GiT git~1 '.git. ' '.git::$INDEX_ALLOCATION' $'.g\\xe2\\x80\\x8cit' 'x\\.git'; do mkdir "n/$g"; echo x > "n/$g/config"; done
              rm -r d; ln -s ../host d; ln -s n/file .gitmodules
              """);
      CommitId head = f.commit(tree, f.base);

      assertThat(f.clone.changes(f.base, head))
          .containsExactly(
              new Change("d", Diff.Change.ADDED, "000000", "120000"),
              new Change("d/f", Diff.Change.DELETED, "100644", "000000"),
              new Change("n/file", Diff.Change.ADDED, "000000", "100644"));
      assertThat(String.join("\n", tree.notes())).contains("pipe, piped", "n/.GiT", ".gitmodules");
    }
  }

  @Test
  void aSubmoduleKeepsItsCommitWhateverIsPutInIt() {
    try (Fixture f = new Fixture(dir, ODD_FILES)) {
      Tree tree = f.collect("echo x > lib/shared/rules.txt");
      assertThat(f.clone.sameTree(tree, f.base)).isTrue();
      assertThat(tree.notes()).singleElement().asString().contains("submodule", "lib/shared");
    }
  }

  @Test
  void foldersDeeperThanAnyPathArePassedOver() {
    try (Fixture f = new Fixture(dir, "")) {
      try {
        Tree tree =
            f.collect(
                """
                mkdir -p $(printf 'd/%.0s' {1..3000}); for n in 199 200; do echo 1 > $(printf 'd/%.0s' $(seq $n))f; done
                cd d; for n in {1..20}; do mkdir $(printf %0250d 0); cd 0*; done; echo 2 > f
                """);
        assertThat(f.paths(f.commit(tree, f.base))).containsExactly("d/".repeat(199) + "f");
        assertThat(tree.notes()).singleElement().asString().contains("too long", "d/f", "000");
      } finally {
        sh(dir, "rm -rf folder*/d");
      }
    }
  }

  @Test
  void onlyNewContentCountsTowardsTheLimit() {
    try (Fixture f = new Fixture(dir, "seq 1000 > big")) {
      Path folder = f.workspace(f.base);
      sh(folder, "chmod +x big; printf 12345 | tee a b");
      assertThat(f.paths(f.commit(f.clone.collect(folder, f.base, f.base, Set.of(), 10), f.base)))
          .containsExactly("a", "b", "big");
      assertThat(refusalOf(() -> f.clone.collect(folder, f.base, f.base, Set.of(), 9)).code())
          .isEqualTo("result-too-large");
      assertThat(refusalOf(() -> f.collect("truncate -s 1T big")).reason())
          .contains("bytes", "big");
      assertThat(
              refusalOf(() -> f.collect("seq 0 " + Collector.MOST_CHANGED_FILES + " | xargs touch"))
                  .reason())
          .contains("changed files");
    }
  }
}
