package org.countersign.cli.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.task.Diff.Change.ADDED;
import static org.countersign.core.task.Diff.Change.DELETED;
import static org.countersign.core.task.Diff.Change.MODIFIED;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.ServedTest;
import org.countersign.cli.Views;
import org.countersign.cli.invocation.Program;
import org.countersign.core.task.Diff;
import org.junit.jupiter.api.Test;

class DiffCommandTest extends ServedTest {
  private static final String NONE = "000000";
  private static final String PLAIN = "100644";
  private static final String NO_NEWLINE = "\\ No newline at end of file\n";

  @Test
  void gitAppliesWhatIsPiped() {
    Program git = cli.repository("app", Map.of("gone", "x\n", "run.sh", "", "latest", "a\nb\n"));
    serve(
        file("docs/Größe 1.md", ADDED, NONE, PLAIN, "@@ -0,0 +1 @@\n+x\r\n"),
        file("a\"b\\c\nd", ADDED, NONE, PLAIN, "@@ -0,0 +1 @@\n+\u001by\n" + NO_NEWLINE),
        file("empty file", ADDED, NONE, PLAIN, ""),
        file("README.md", MODIFIED, PLAIN, PLAIN, "@@ -1 +1 @@\n-Hello\n+Bye\n"),
        file("gone", DELETED, PLAIN, NONE, "@@ -1 +0,0 @@\n-x\n"),
        file("run.sh", MODIFIED, PLAIN, "100755", ""),
        file("latest", MODIFIED, PLAIN, "120000", "@@ -1,2 +1 @@\n-a\n-b\n+v2\n" + NO_NEWLINE));
    String patch = cli.run("task", "diff", "T-1").exits(0).out();

    git.run("apply", cli.write("patch", patch).toString());

    Path app = git.folder();
    assertThat(patch).contains("+++ b/docs/Größe 1.md");
    assertThat(app.resolve("docs/Größe 1.md")).binaryContent().isEqualTo("x\r\n".getBytes(UTF_8));
    assertThat(app.resolve("a\"b\\c\nd")).content().isEqualTo("\u001by");
    assertThat(app.resolve("empty file")).isEmptyFile();
    assertThat(app.resolve("README.md")).hasContent("Bye");
    assertThat(app.resolve("gone")).doesNotExist();
    assertThat(git.run("diff", "--summary")).contains("100644 => 100755 run.sh");
    assertThat(app.resolve("latest")).isSymbolicLink();
  }

  @Test
  void aTerminalGetsNoControlCharacterAndSeesALineEndChange() {
    serve(file("a", MODIFIED, PLAIN, PLAIN, "@@ -1 +1 @@\n-x\n+\u001b[2Kx\r\n"));
    assertThat(cli.onTerminal().run("task", "diff", "T-1").out()).endsWith("+\\x1b[2Kx\\r\n");
  }

  @Test
  void aNameThatIsNotUtf8KeepsItsBytes() {
    serve(file("caf\\xe9", ADDED, NONE, PLAIN, ""));
    assertThat(cli.run("task", "diff", "T-1").out()).contains("\"b/caf\\351\"");
  }

  @Test
  void gitRefusesAPatchThatWasCut() {
    Program git = cli.repository("app", Map.of());
    serve(new Diff.File("big", ADDED, NONE, PLAIN, false, 9, 0, "@@ -0,0 +1 @@\n+x\n", true));
    Cli.Result result = cli.run("task", "diff", "T-1");
    assertThat(result.err()).contains("big is cut");
    assertThat(git.succeeds("apply", cli.write("patch", result.out()).toString())).isFalse();
  }

  private void serve(Diff.File... files) {
    server.on("GET " + Views.TASK + "/diff", new Diff(Views.EARLIER, Views.HEAD, List.of(files)));
  }

  private static Diff.File file(
      String path, Diff.Change change, String from, String to, String patch) {
    return new Diff.File(path, change, from, to, false, 0, 0, patch, false);
  }
}
