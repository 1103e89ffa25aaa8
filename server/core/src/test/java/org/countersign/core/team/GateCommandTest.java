package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateCommandTest {
  private static final RepositorySpec APP =
      TeamFile.parse(
              """
              name: t
              repositories:
                - name: app
                  url: https://git.example.org/app.git
                  gate: make
                  gate_files: [web/package.json]
                  gates:
                    web: {paths: [web], command: npm test}
                    docs: {paths: ["**/*.md"], command: ./spell}
              """,
              "t.yaml",
              null)
          .repository(null);

  @ParameterizedTest
  @CsvSource({
    "README.md, docs",
    "web/a.js, web",
    "web/a.md, docs web",
    "website.js, gate",
    "src/notes.md/A.java, gate docs",
    "README.md src/A.java, gate docs",
    "web/package.json, gate docs web"
  })
  void eachChangedFileCallsForItsCommands(String changed, String names) {
    assertThat(GateCommand.chosenBy(List.of(changed.split(" ", -1)), APP))
        .map(GateCommand::name)
        .containsExactly(names.split(" ", -1));
  }
}
