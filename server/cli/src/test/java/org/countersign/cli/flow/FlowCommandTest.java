package org.countersign.cli.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Path;
import org.countersign.cli.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowCommandTest {
  private static final String TEAM =
      """
      name: t
      sensitive_paths: [src/auth]
      repositories: [{name: app, url: ../app.git, gate: make}]
      classes:
        notice: {flow: document, tier: light, reviews: 3}
      flows:
        ask:
          steps:
            look: {kind: agent, next: {done: read}}
            read: {kind: person, next: {changes: look}}
      """;

  private Cli cli;

  @BeforeEach
  void writeTeamFile(@TempDir Path folder) {
    cli = new Cli(folder);
    cli.write("team.yaml", TEAM);
  }

  @Test
  void theShippedClassesAndFlowsAreListedWithoutAServer() {
    assertThat(cli.run("flow", "list", "--shipped").exits(0).out())
        .containsPattern("mechanical +pack +change +worker +light +low +1")
        .contains("[research] -> write -> gate -> review + [style] -> approval");
    assertThat(cli.run("flow", "show", "bugfx", "--shipped").exits(2).err())
        .contains("Did you mean \"bugfix\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aShownFlowPassesTheCheckHoweverItIsSaved(String charset) {
    String shown = cli.run("flow", "show", "bugfix", "--shipped").exits(0).out();
    cli.input(("\uFEFF" + shown.replace("\n", "\r\n\r\n")).getBytes(Charset.forName(charset)));

    assertThat(cli.run("flow", "check", "-").exits(0).out())
        .contains("is valid", "on red, gate goes back to fix (loop gate, budget 2)");
  }

  @Test
  void aWayPastTheReviewIsNamedWithItsLine() {
    String shown = cli.run("flow", "show", "bugfix", "--shipped").exits(0).out();
    cli.write("mine.yaml", shown.replace("green: review", "green: approval"));

    assertThat(cli.run("flow", "check", "mine.yaml").exits(2).err())
        .containsPattern("mine.yaml:\\d+: the way .* skips the review")
        .contains("leads to the step review");
  }

  @Test
  void aTeamFilesOwnFlowsAndClassesAreChecked() {
    assertThat(
            cli.run("flow", "check", "team.yaml", "--json")
                .exits(0)
                .json()
                .at("/flows/0/name")
                .asString())
        .isEqualTo("ask");

    cli.write("team.yaml", TEAM.replace("flow: document", "flow: gone"));
    assertThat(cli.run("flow", "check", "team.yaml", "--json").exits(2).errorCode())
        .isEqualTo("unknown-flow");
  }

  @Test
  void aBriefIsCheckedAgainstATeamFile() {
    cli.write("b.md", "Class: notice\nPaths: docs/**\nObjective: Tell them.\n");
    cli.write("c.md", "Class: notice\nPaths: src/**\nObjective: Tell them.\n");

    assertThat(cli.run("brief", "check", "b.md", "--json").exits(2).errorCode())
        .isEqualTo("unknown-class");
    assertThat(cli.run("brief", "check", "b.md", "--team-file", "team.yaml").exits(0).out())
        .contains("Class: notice.", "light tier", "3 reviews");
    assertThat(cli.run("brief", "check", "c.md", "--team-file", "team.yaml").exits(2).err())
        .contains("c.md:2", "needs a threat model");
  }
}
