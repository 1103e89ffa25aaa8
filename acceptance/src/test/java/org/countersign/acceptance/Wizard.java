package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.List;
import java.util.Map;

/**
 * Drives the first-run wizard, which the visitor has open. Each step leads on to the next. Unless
 * the visitor is the operator, the repository's folder and the provider's address need permits.
 */
record Wizard(Visitor visitor) {
  /** All steps up to the first task, for a sample team that is not applied and has no provider. */
  Wizard make(SampleTeam team) {
    return repository(team).noProvider().bots(team).create(team);
  }

  Wizard repository(SampleTeam team) {
    visitor.fill("Team name", team.name).fill("Repository address", team.remote().toString());
    visitor.fill("Gate command", team.repository.get("gate").toString());
    assertThat(visitor.box("Repository name")).hasValue("remote");
    visitor.fill("Repository name", "app");
    return connect().next("Provider");
  }

  /** One with Anthropic's API. */
  Wizard provider(Object url, String key) {
    visitor.fill("API address", url.toString()).fill("API key", key);
    visitor.fill("Strong model", "large-model");
    return connect().next("Bots");
  }

  Wizard noProvider() {
    visitor.tick("No provider", true);
    return next("Bots");
  }

  /** Gives both bots the sample team's scripts. */
  Wizard bots(SampleTeam team) {
    script("The bot that does the work", team.worker);
    script("The bot that reviews it", team.reviewer);
    return next("Summary");
  }

  Wizard create(SampleTeam team) {
    visitor.press("Create the team");
    assertThat(visitor.find("h1")).hasText("The team " + team.name + " is made");
    return this;
  }

  /** Ends on the task's page. */
  Visitor firstTask(String objective, String paths) {
    visitor.fill("Objective", objective).fill("Paths", paths).press("Submit brief");
    visitor.page().waitForURL("**/tasks/*");
    return visitor;
  }

  Wizard next(String step) {
    visitor.press("Continue");
    assertThat(visitor.find("[aria-current=step]")).hasText(step);
    return this;
  }

  private Wizard connect() {
    visitor.press("Test connection");
    assertThat(visitor.find(".connection:visible .badge")).hasText("Connected");
    return this;
  }

  private void script(String title, Map<String, Object> bot) {
    Locator panel = visitor.panel(title);
    Locator harness = panel.locator("vaadin-select:has(label:text-is('Harness'))");
    if (!harness.locator("vaadin-select-value-button").innerText().contains("Own command")) {
      harness.locator("vaadin-select-value-button").click();
      visitor.the(AriaRole.OPTION, "Own command").click();
    }
    panel.getByLabel("Shell command").fill(((List<?>) bot.get("command")).getLast().toString());
  }
}
