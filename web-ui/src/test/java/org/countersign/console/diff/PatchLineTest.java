package org.countersign.console.diff;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PatchLineTest {
  @Test
  void numbersTheLinesOfEachHunk() {
    String patch =
        "@@ -3,2 +3,2 @@ main\n same\n-old\n+new\n@@ -20 +20,0 @@\n-last\n\\ No newline at end of file\n";

    assertThat(PatchLine.parse(patch))
        .containsExactly(
            new PatchLine(PatchLine.Kind.HUNK, 0, 0, "@@ -3,2 +3,2 @@ main"),
            new PatchLine(PatchLine.Kind.CONTEXT, 3, 3, " same"),
            new PatchLine(PatchLine.Kind.REMOVED, 4, 0, "-old"),
            new PatchLine(PatchLine.Kind.ADDED, 0, 4, "+new"),
            new PatchLine(PatchLine.Kind.HUNK, 0, 0, "@@ -20 +20,0 @@"),
            new PatchLine(PatchLine.Kind.REMOVED, 20, 0, "-last"),
            new PatchLine(PatchLine.Kind.NOTE, 0, 0, "\\ No newline at end of file"));
  }

  @Test
  void contentCannotPassForAnotherKindOfLine() {
    String patch = "@@ -0,0 +1,3 @@\n+@@ -9 +9 @@\n+++ b/other\n+added\r-removed\n";

    assertThat(PatchLine.parse(patch).subList(1, 4))
        .containsExactly(
            new PatchLine(PatchLine.Kind.ADDED, 0, 1, "+@@ -9 +9 @@"),
            new PatchLine(PatchLine.Kind.ADDED, 0, 2, "+++ b/other"),
            new PatchLine(PatchLine.Kind.ADDED, 0, 3, "+added\r-removed"));
  }
}
