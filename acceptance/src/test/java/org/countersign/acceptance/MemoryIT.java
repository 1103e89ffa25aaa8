package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.Visitor.MARKUP;

import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team's memory, from the command line and in Chromium. */
@Slow
class MemoryIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared());

  @Test
  void aProposalBecomesAPageWhoseCollidingEditsAreJoinedAndFound() throws IOException {
    team.worker(
            "echo Done. >> docs/note.md; echo '{\"summary\": \"Rounded the refunds.\", \"remember\": [\"Refunds are rounded down.\"]}' > $COUNTERSIGN_RESULT")
        .apply();
    team.approve(team.run(SampleTeam.BRIEF));
    Visitor person = CHROMIUM.signIn("/inbox");
    person.find("a.item[href='teams/%s/knowledge']".formatted(team.name)).click();
    assertThat(person.panel("Proposed to remember")).containsText("T-1");
    person.press("Confirm: Refunds are rounded down.");
    person.panel("Pages").locator("a").click();

    person.press("Edit").fill("Text", "Refunds are rounded up. " + MARKUP);
    Path edit =
        Files.write(
            team.folder().resolve("page.md"),
            "Refunds are rounded\r\nto even.\r\n".getBytes(StandardCharsets.UTF_16));
    team.cli("page", "save", "K-1", edit.toString(), "--base", "1", "--path", "docs/**").exits(0);
    person.press("Save");
    assertThat(person.dialog()).containsText("Your edit is kept as version 3");
    assertThat(person.dialog().locator("textarea").first())
        .hasValue(Pattern.compile("to even[\\s\\S]*rounded up"));
    person.fill("Text", "Refunds are rounded to even. " + MARKUP).confirm("Save");
    person.seesAsText(person.find(".page"), "rounded to even. ");
    assertThat(person.find(".heading .facts")).containsText("docs/**");
    assertThat(person.panel("Linked in the team's memory")).containsText("T-1");
    team.cli("page", "save", "K-1", edit.toString(), "--base", "1").exits(1);
    assertThat(
            team.cli("page", "show", "K-1", "--at", "5")
                .exits(0)
                .json()
                .at("/content/text")
                .asString())
        .isEqualTo("Refunds are rounded\nto even.");

    person.follow("Search").the(AriaRole.SEARCHBOX, "Words").fill("refund rounding");
    person.press("Search");
    assertThat(person.panel("Results").locator(".task-id")).hasText(new String[] {"K-1", "T-1"});
    person.panel("Results").locator("a.item").last().click();
    person.find("summary:has-text('Linked in')").click();
    assertThat(person.find("details:has-text('Linked in')")).containsText("K-1");
    assertThat(
            team.cli("search", "refunds", "--kind", "receipt")
                .exits(0)
                .json()
                .path("total")
                .asInt())
        .isOne();
    assertThat(team.cli("links", "T-1").exits(0).json().at("/paths/0").asString())
        .isEqualTo("docs/note.md");
  }
}
