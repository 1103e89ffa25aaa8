package org.countersign.console.diff;

import static org.assertj.core.api.Assertions.assertThat;

import com.vaadin.flow.component.Component;
import java.util.List;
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

    Fold fold = FileDiff.of(large);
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

  private static String titleOf(String oldMode, String newMode) {
    return textOf(FileDiff.of(file(oldMode, newMode, "")));
  }

  private static Diff.File file(String oldMode, String newMode, String patch) {
    return new Diff.File(
        "a.txt", Diff.Change.MODIFIED, oldMode, newMode, false, 0, 0, patch, false);
  }

  private static String textOf(Component component) {
    return component.getElement().getTextRecursively();
  }
}
