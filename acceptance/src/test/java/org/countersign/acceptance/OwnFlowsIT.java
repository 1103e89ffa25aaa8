package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team writes a class and a flow in the console, and follows a task through them. */
@Slow
class OwnFlowsIT {
  private static final String CAREFUL =
      """
      careful:
        loops: {again: 1}
        steps:
          draft: {kind: agent, next: {done: tests}}
          tests: {kind: checks, next: {green: %s, red: {to: draft, loop: again}}}
          reading:
            kind: parallel
            steps:
              facts: {kind: evaluator}
              tone: {kind: evaluator, advisory: true, optional: default-on}
            next: {approve: sign, changes: {to: draft, loop: again}}
          sign: {kind: person, next: {approve: ship, changes: draft}}
          ship: {kind: publish, next: {changes: draft}}
      """;

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared());
  private final String home = "/teams/" + team.name;

  @Test
  void fromTheSettingsToTheDrawing() {
    team.file.put("sensitive_paths", List.of("docs/keys"));
    team.apply();
    Visitor admin = CHROMIUM.signIn(home + "/settings/flows");
    admin
        .press("Add a class")
        .fill("Name", "notice")
        .fill("Flow", "careful")
        .fill("Security", "yes");
    admin.fill("The team's flows", CAREFUL.formatted("sign")).press("Review change");
    assertThat(admin.panel("The team's own")).containsText("skips the review");
    admin.fill("The team's flows", CAREFUL.formatted("reading")).press("Review change");
    assertThat(admin.dialog()).containsText("This widens");
    admin.confirm("Save");
    assertThat(admin.panel("Classes")).containsText("notice");
    assertThat(team.cli("flow", "show", "careful").exits(0).json().path("text").asString())
        .contains("advisory: true");

    admin.open(home + "/new").fill("Objective", "Write a note.").fill("Paths", "docs/**");
    admin.choose("Class", "notice").choose("Optional step “tone”", "Skip it").press("Submit brief");
    assertThat(admin.find(".form")).containsText("can reach the sensitive path");
    admin.fill("Threat model", "A reader learns a key.").press("Submit brief");

    assertThat(admin.panel("Flow").locator("[aria-current=step]")).containsText("signReady");
    assertThat(admin.panel("Flow").locator(".off")).containsText("tone");
    assertThat(admin.panel("Flow")).containsText("If red: to draft (rounds used: 0 of 1)");
  }
}
