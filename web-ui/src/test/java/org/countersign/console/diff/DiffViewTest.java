package org.countersign.console.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.vaadin.flow.component.Component;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.console.page.Fold;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.junit.jupiter.api.Test;

class DiffViewTest {
  private static final CommitId COMMIT = new CommitId("a".repeat(40));

  @Test
  void saysWhatIsNotAPlainFile() {
    assertThat(titleOf("100644", "100755")).contains("File → Executable");
    assertThat(titleOf("000000", "120000")).contains("Symbolic link");
    assertThat(titleOf("160000", "160000")).contains("Submodule");
    assertThat(titleOf("000000", "100644")).doesNotContain("File");
  }

  @Test
  void aLargeFileIsSentOnlyWhenOpenedAndSaysHowMuchIsLeft() {
    Diff.File large = file("100644", "100644", "@@ -0,0 +1,2499 @@\n" + "+content\n".repeat(2499));
    assertThat(textOf(new DiffView(new Diff(COMMIT, COMMIT, List.of(large)))))
        .contains("a.txt")
        .doesNotContain("content");

    Fold fold = new FileDiff(large).fold();
    fold.unfold();
    assertThat(textOf(fold)).contains("+content", "1,500 lines left");
  }

  @Test
  void spellsOutWhatWouldReorderALine() {
    Diff.File file =
        file("100644", "100644", "@@ -0,0 +1 @@\n+a" + Character.toString(0x202e) + "b\n");
    assertThat(textOf(new DiffView(new Diff(COMMIT, COMMIT, List.of(file)))))
        .contains("+a\\u202eb");
  }

  @Test
  void showsAFindingBelowItsLineOrElseAboveTheFile() {
    DiffView view =
        new DiffView(
            new Diff(
                COMMIT,
                COMMIT,
                List.of(file("100644", "100644", "@@ -7,2 +7,2 @@\n-one\n+uno\n two\n"))));
    view.show(
        List.of(
            new Finding("checker", "a.txt:7 is Italian"),
            new Finding("checker", "a.txt:90 is far")));

    assertThat(textOf(view))
        .containsSubsequence("2 findings", "is far", "-one", "+uno", "is Italian", " two");
    view.show(List.of());
    assertThat(textOf(view)).doesNotContain("finding", "is Italian");
  }

  @Test
  void findsTheFileAndLineInTheWaysThatReviewersWriteThem() {
    List<String> paths = List.of("src/a.txt", "src/a.txt.bak", "b/Same.java", "c/Same.java");
    Map.of(
            "src/a.txt:12: wrong",
            12,
            "See `a.txt`, line 3.",
            3,
            "In src/a.txt (lines 4-9)",
            4,
            "a.txt#L5",
            5,
            "Mend src/a.txt.",
            0)
        .forEach((text, line) -> {
          Finding finding = new Finding("checker", text);
          assertThat(Finding.place(List.of(finding), paths))
              .isEqualTo(Map.of("src/a.txt", List.of(new Finding.Placed(finding, line))));
        });
    for (String text : List.of("Same.java:1", "data.txt:1", "other/a.txt:1", "a.txt.old")) {
      assertThat(Finding.place(List.of(new Finding("checker", text)), paths)).isEmpty();
    }
  }

  @Test
  void sideBySideKeepsEachLineInItsOrderAndAMarkKeepsEachCharacter() {
    Random random = new Random(7);
    String[] letters = {"a", "b", "😀", "😁"};
    for (int round = 0; round < 500; round++) {
      List<String> texts =
          Stream.generate(() ->
                  "+- ".charAt(random.nextInt(3))
                      + random
                          .ints(random.nextInt(6), 0, 4)
                          .mapToObj(i -> letters[i])
                          .collect(Collectors.joining()))
              .limit(12)
              .toList();
      List<PatchLine> lines = PatchLine.parse("@@ -1 +1 @@\n" + String.join("\n", texts));
      List<Row> rows = Row.of(lines);

      assertThat(rows.stream().map(Row::left).filter(Objects::nonNull))
          .containsExactlyElementsOf(
              lines.stream().filter(line -> line.kind() != PatchLine.Kind.ADDED).toList());
      assertThat(rows.stream().map(Row::right).filter(Objects::nonNull))
          .containsExactlyElementsOf(
              lines.stream().filter(line -> line.kind() != PatchLine.Kind.REMOVED).toList());
      List<String> parts = Patch.split(texts.get(0), texts.get(1));
      assertThat(String.join("", parts)).isEqualTo(texts.get(0));
      assertThat(parts).allMatch(UTF_8.newEncoder()::canEncode);
    }
    assertThat(Patch.split("+int size = 50;", "-int size = 20;"))
        .containsExactly("+int size = ", "5", "0;");
  }

  private static String titleOf(String oldMode, String newMode) {
    return textOf(new FileDiff(file(oldMode, newMode, "")).fold());
  }

  private static Diff.File file(String oldMode, String newMode, String patch) {
    return new Diff.File(
        "a.txt", Diff.Change.MODIFIED, oldMode, newMode, false, 0, 0, patch, false);
  }

  private static String textOf(Component component) {
    return component.getElement().getTextRecursively();
  }
}
