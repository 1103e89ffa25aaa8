package org.countersign.core.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.team.Destinations;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.junit.jupiter.api.Test;

class FileNamesTest {
  @Test
  void aNameIsKeptAsPeopleWriteItAndComposed() {
    assertThat(FileNames.path(FileNames.in(" /Briefe 2027/ ", "Mu\u0308ller (1).md")))
        .isEqualTo("Briefe 2027/M\u00fcller (1).md");
  }

  @Test
  void whatCouldLeadOutOrMisleadIsRefused() {
    for (String name :
        List.of(
            "",
            "/a",
            "a/",
            "a//b",
            "..",
            "a/../b",
            ".git/config",
            "a/.GIT./b",
            "git~1",
            ".gitignore",
            "a\\b",
            "a\nb",
            "a\u202Efdp.exe",
            ".g\u200Cit/a",
            " a",
            "\u00e4".repeat(128),
            "a/".repeat(20) + "b")) {
      assertThatThrownBy(() -> FileNames.path(name)).as(name).isInstanceOf(Refusal.class);
    }
  }

  @Test
  void aKeptRepositoryNamesNoRemoteAndOnlyItMayLackAGate() {
    TeamSpec team = parse("kept: true");
    assertThat(team.repository(null).isKept()).isTrue();
    assertThat(Destinations.of(team)).isEmpty();
    for (String keys :
        List.of(
            "kept: true, url: /a",
            "kept: true, deliver: branch",
            "kept: false, gate: make",
            "url: /a",
            "url: 'kept://other', gate: make")) {
      assertThatThrownBy(() -> parse(keys)).as(keys).isInstanceOf(Refusal.class);
    }
  }

  private static TeamSpec parse(String keys) {
    return TeamFile.parse(
        "{name: t, repositories: [{name: a, %s}]}".formatted(keys), "t.yaml", null);
  }
}
