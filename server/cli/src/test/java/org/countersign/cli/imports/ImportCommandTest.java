package org.countersign.cli.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.cli.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ImportCommandTest {
  private Cli cli;

  @BeforeEach
  void makeRepository(@TempDir Path folder) {
    cli = new Cli(folder);
    cli.write(
        "app/.agents/team/config.ini", "[budget]\nper_day = 5000\n[environment]\nmode = host\n");
    cli.write("app/.agents/team/env/worker/tasks/T-1/README.md", "A workspace.");
  }

  @Test
  void aDryRunNeedsNoServer() {
    JsonNode report = cli.run("import", "wouf", "app", "--dry-run", "--json").exits(0).json();

    assertThat(report.at("/imported/0/key").asString()).isEqualTo("budget.per_day");
    assertThat(report.at("/skipped/0/reason").asString()).contains("loosen");
    assertThat(report.at("/skipped/1/file").asString()).isEqualTo("team/env/worker/");
    assertThat(report.get("problems")).isEmpty();
    assertThat(cli.home()).doesNotExist();
  }

  @Test
  void aLinkOutOfTheFolderIsNotFollowed() throws IOException {
    Path notes = Files.createDirectories(cli.folder.resolve("app/.agents/team/knowledge"));
    Path link = Files.createSymbolicLink(notes.resolve("a.md"), cli.write("private.md", "Plum."));
    assertThat(cli.run("import", "wouf", "app", "--dry-run").exits(2).err())
        .contains("team/knowledge/a.md", "link");

    Files.delete(link);
    Files.createSymbolicLink(link, cli.write("app/.agents/team/knowledge/b.md", "Pear."));
    assertThat(cli.run("import", "wouf", "app", "--dry-run").exits(0).out())
        .contains("team/knowledge/a.md -> page");
  }

  @Test
  void aWrongSignatureIsAFindingAndAWrongFolderIsWrongInput() {
    cli.write("log.csv", "date,decision,status,owner,signature\n1,a,PASS,security,00\n");
    cli.run("import", "agentteams", "log.csv", "--dry-run").exits(0);

    cli.environment.put("AGENTTEAMS_DECISION_SIGNING_KEY", "dummy");
    assertThat(cli.run("import", "agentteams", "log.csv", "--dry-run").exits(1).out())
        .contains("log.csv:2: the signature");
    cli.run("import", "worc", "app", "--dry-run").exits(2);
    cli.run("import", "wouf", "absent", "--dry-run").exits(2);
  }
}
