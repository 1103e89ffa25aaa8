package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The schedule in Chromium and on the command line. The server's clock is the real one. */
@Slow
class ScheduleIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared()).apply();

  @Test
  void nineInKolkataIsHalfPastThreeInUtc() {
    Visitor lead = CHROMIUM.inZone("Asia/Kolkata").signIn("/teams/" + team.name + "/schedule");
    lead.press("Add a reminder").fill("Reminder", "<b>Stand-up</b>").fill("When", "0 9 * * *");

    assertThat(lead.box("Time zone")).hasValue(Pattern.compile("Asia/(Kolkata|Calcutta)"));
    assertThat(lead.dialog()).containsText(Pattern.compile("Next times(.*, 09:00){3}"));
    lead.confirm("Add");

    assertThat(lead.find("main")).containsText("<b>Stand-up</b>");
    assertThat(lead.find("main")).containsText("0 9 * * *");
    assertThat(team.cli("schedule", "list").exits(0).json().at("/schedules/0/next/0").asString())
        .endsWith("T03:30:00Z");
    lead.press("Remove: S-1").confirm("Remove");
    assertThat(lead.find("main")).containsText("Nothing is scheduled.");
  }

  @Test
  void aBriefIsSubmittedWhenItsTimeComes() throws IOException {
    Path brief =
        Files.writeString(
            Files.createTempFile("brief", ".md"),
            "\uFEFF" + SampleTeam.BRIEF.replace("\n", "\r\n"),
            StandardCharsets.UTF_16LE);
    // A slow machine may miss the first time, and then takes that of the next minute.
    String soon = "%d * * * * *".formatted((Instant.now().getEpochSecond() + 4) % 60);
    team.cli("schedule", "add", soon, "--zone", "UTC", "--brief", brief.toString()).exits(0);
    Files.delete(brief);

    Installation.await(
        "its time",
        () -> team.cli("schedule", "list").exits(0).json().at("/schedules/0/last").isObject());

    assertThat(team.cli("schedule", "remove", "S-1").exits(0).json().at("/last/task").asString())
        .isEqualTo("T-1");
    assertThat(team.cli("task", "wait", "T-1").exits(0).json().path("state").asString())
        .isEqualTo("ready");
  }
}
