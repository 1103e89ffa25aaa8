package org.countersign.cli.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.cli.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ScanCommandTest {
  private static final String TOKEN = "ghp_" + "aB3".repeat(12);

  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void start() {
    cli = new Cli(folder);
  }

  @Test
  void onlyAHaltExitsWithOne() {
    cli.write("src/a.txt", "Hello\n");
    assertThat(cli.run("scan", "src").exits(0).out()).isEqualTo("PASS: 0 findings in 1 file.\n");
    cli.write("src/b.txt", "cd /home/" + "mira\n");
    assertThat(cli.run("scan", "src", "--json").exits(0).json().get("verdict").asString())
        .isEqualTo("CONDITIONAL_PASS");
    cli.write("src/deep/.env", "\n" + TOKEN);
    assertThat(cli.run("scan", ".", "--json").exits(1).out().replaceAll("[0-9a-f]{32}", "F"))
        .isEqualTo(
            """
            {"verdict":"HALT","findings":[\
            {"path":"src/b.txt","line":1,"rule":"home-path","severity":"medium","fingerprint":"F"},\
            {"path":"src/deep/.env","line":2,"rule":"github-token","severity":"high","fingerprint":"F"}],\
            "omitted":0,"files":3,"binary":[],"skipped":[]}
            """);
    assertThat(cli.run("scan", "./src/").exits(1).out())
        .contains("\nsrc/deep/.env:2: high github-token")
        .doesNotContain("aB3");
  }

  @Test
  void readsStandardInput() {
    assertThat(cli.input(TOKEN.getBytes(UTF_8)).run("scan", "-").exits(1).out())
        .startsWith("-:1: high");
  }

  @Test
  void aMissingPathGivesNoVerdict() {
    cli.write("a", "Hello");
    assertThat(cli.run("scan", "a", "gone", "--json").exits(2).errorCode())
        .isEqualTo("file-unreadable");
    cli.run("scan", "").exits(2);
    cli.run("scan").exits(2);
  }

  @Test
  void namesAllThatItLeavesOut() throws IOException {
    cli.write("outside", TOKEN);
    cli.write("tree/.git/config", TOKEN);
    Files.write(folder.resolve("tree/blob"), new byte[100]);
    Files.createSymbolicLink(folder.resolve("tree/link"), Path.of("../outside"));
    Files.createSymbolicLink(folder.resolve("tree/loop"), Path.of("."));
    cli.program("mkfifo", folder).run("tree/pipe");
    JsonNode report = cli.run("scan", "tree", "--json").exits(0).json();
    assertThat(report.get("binary").toString()).isEqualTo("[\"tree/blob\"]");
    assertThat(report.get("skipped").findValuesAsString("reason"))
        .containsExactly("git-folder", "link", "link", "special-file");
    for (String form : new String[] {"--", "--sarif"}) {
      assertThat(cli.run("scan", form, "tree").out())
          .contains("tree/.git: ", "tree/blob: ", "tree/link: ", "tree/pipe: ");
    }
    cli.run("scan", "tree/link").exits(1);
    cli.run("scan", "tree/.git").exits(1);
  }

  /** Permissions would not stop root, but a path longer than the kernel takes stops everyone. */
  @Test
  void whatCannotBeReadIsAFinding() {
    String deep = ("d".repeat(200) + "/").repeat(25);
    cli.program("mkdir", folder).run("-p", "tree/" + deep);
    try {
      JsonNode report = cli.run("scan", "tree", "--json").exits(0).json();
      assertThat(report.get("verdict").asString()).isEqualTo("CONDITIONAL_PASS");
      assertThat(report.at("/findings/0/rule").asString()).isEqualTo("unreadable");
    } finally {
      cli.program("rm", folder).run("-r", "tree");
    }
  }

  @Test
  void aFileNameStaysText() throws IOException {
    cli.write("tree/a\u001b[2J\nPASS %s", TOKEN);
    Files.createSymbolicLink(folder.resolve("tree/b\nPASS"), Path.of("gone"));
    assertThat(cli.run("scan", "tree").exits(1).out())
        .startsWith("tree/a\\x1b[2J\\nPASS %s:1: ")
        .contains("tree/b\\nPASS: ");
  }

  @Test
  void writesSarif() {
    cli.write("a b#.txt", "\n\n" + TOKEN);
    JsonNode log = cli.run("scan", "a b#.txt", "--sarif").exits(1).json();
    JsonNode result = log.at("/runs/0/results/0");
    assertThat(log.get("version").asString()).isEqualTo("2.1.0");
    assertThat(log.at("/runs/0/tool/driver/rules").findValuesAsString("id"))
        .contains(result.get("ruleId").asString());
    assertThat(result.get("level").asString()).isEqualTo("error");
    assertThat(result.at("/locations/0/physicalLocation").toString())
        .isEqualTo(
            "{\"artifactLocation\":{\"uri\":\"a%20b%23.txt\"},\"region\":{\"startLine\":3}}");
  }
}
