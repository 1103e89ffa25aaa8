package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The read record, retention and a person's data, in the console and on the command line. */
@Slow
class RecordsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @Test
  void whatAMemberReadsIsOnRecordAndInTheirOwnData(@TempDir Path folder) throws IOException {
    SampleTeam team = new SampleTeam(installation).apply();
    Colleague member = new Colleague(installation, "member");
    team.cli("roster", "set", member.name, "--role", "member").exits(0);
    team.run(SampleTeam.BRIEF);
    member.cli("task", "diff", "T-1", "--team", team.name).exits(0);

    assertThat(installation.cli("reads", "--person", member.name, "--what", "diff").exits(0).out())
        .contains(team.name, "T-1");
    assertThat(CHROMIUM.signIn("/reads").find("main")).containsText(member.name);

    Path file = CHROMIUM.signIn(member, "/personal-data").download("Download my data", folder);
    assertThat(Files.readString(file)).contains("countersign-person/1", member.id, "\"diff\"");
    assertThat(
            installation.cli("reads", "--person", member.name, "--what", "exports").exits(0).out())
        .contains("person-export");
  }

  @Test
  void aPeriodIsSetInTheConsoleAndABadOneIsRefused() {
    Visitor admin =
        CHROMIUM
            .signIn("/retention")
            .press("Change: Prompts")
            .fill("Days", "ninety")
            .press("Save the period");
    assertThat(admin.dialog()).containsText("is not a number of days");
    admin.fill("Days", "90").confirm("Save the period");

    assertThat(installation.cli("retention", "show").exits(0).out()).containsPattern("prompts +90");
    installation.cli("retention", "set", "prompts=forever").exits(0);
  }
}
