package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A second organisation, its roles and its tokens, in the console. */
@Slow
class OrganisationsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @Test
  void theOperatorMakesAnOrganisationWhoseAdminMakesAToken() {
    String name = "office-" + UUID.randomUUID().toString().substring(0, 6);
    Visitor operator = CHROMIUM.signIn("/organisations");
    operator
        .press("New organisation")
        .fill("Name", name)
        .fill("First admin", Visitor.MARKUP)
        .confirm("Make the organisation");
    Visitor admin = new Visitor(CHROMIUM.newPage());
    admin.page().navigate(shownOnce(operator));

    admin
        .press("Sign in")
        .follow("Tokens")
        .press("New token")
        .fill("Name", "nightly")
        .tick("Work", true)
        .tick("For a service", true);
    String token = shownOnce(admin.confirm("Make the token"));

    assertThat(admin.the(AriaRole.LINK, "Organisations")).hasCount(0);
    assertThat(
            installation
                .cliWithToken(token, "", "people", "list", "--json")
                .exits(0)
                .json()
                .path("people"))
        .hasSize(1);
    assertThat(installation.cliWithToken(token, "", "console", "--json").exits(1).code())
        .isEqualTo("person-needed");
    admin.press("Revoke: nightly").confirm("Revoke the token").follow("People");
    installation.cliWithToken(token, "", "people", "list").exits(1);
    admin.seesAsText(admin.panel("Record"), "The operator invited ");
  }

  @Test
  void theOperatorFindsOneOfManyOrganisations() {
    for (int number = 10; number < 37; number++) {
      installation.cli("organisation", "create", "town-" + number).exits(0);
    }
    Visitor operator = CHROMIUM.signIn("/organisations").fill("Search", " TOWN-");
    assertThat(operator.button("Permits: default")).hasCount(0);
    assertThat(operator.find(".rows > *")).hasCount(25);
    assertThat(operator.press("Show more: Organisations").find(".rows > *")).hasCount(27);
    assertThat(operator.button("Show more: Organisations")).hasCount(0);
    assertThat(operator.fill("Search", "town-36").find(".rows > *")).hasCount(1);
    assertThat(operator.fill("Search", "village").find("main"))
        .containsText("No organisation matches.");
  }

  @Test
  void aRoleThatIsTakenAwayEmptiesAnOpenPage() {
    SampleTeam team = new SampleTeam(installation);
    team.apply();
    Colleague colleague = new Colleague(installation, "auditor");
    installation.cli("people", "roles", colleague.name, "--role", "auditor").exits(0);
    Visitor auditor = CHROMIUM.signIn(colleague, "/teams/" + team.name + "/roster");
    assertThat(auditor.panel("Members")).isVisible();
    assertThat(auditor.button("Halt")).hasCount(0);

    CHROMIUM
        .signIn("/people")
        .press("Roles: " + colleague.name)
        .tick("Auditor", false)
        .confirm("Save the roles");

    assertThat(auditor.find(".empty")).containsText("There is no team named");
    assertThat(auditor.panel("Members")).hasCount(0);
    assertThat(installation.cli("people", "record").exits(0).out())
        .contains("took the role auditor from " + colleague.name);
  }

  @Test
  void theCommandLineDoesTheSame() {
    String name = "office-" + UUID.randomUUID().toString().substring(0, 6);
    installation.cli("organisation", "create", name).exits(0);
    assertThat(installation.cli("organisation", "invite", name, "head").exits(0).out())
        .contains("/sign-in?code=");
    assertThat(installation.cli("organisation", "list").exits(0).out()).contains("default", name);

    String token =
        installation
            .cli("token", "create", name, "--scope", "work", "--expires", "12h")
            .exits(0)
            .out()
            .strip();

    assertThat(installation.cliWithToken(token, "", "token", "list").exits(0).out())
        .containsPattern(name + " .* personal +read,work +all");
    assertThat(
            installation
                .cliWithToken(token, "", "token", "create", "more", "--json")
                .exits(1)
                .code())
        .isEqualTo("scope-missing");
    installation.cli("token", "revoke", name).exits(0);
    installation.cliWithToken(token, "", "token", "list").exits(1);
  }

  private static String shownOnce(Visitor visitor) {
    String secret = visitor.find(".shown-once code").first().textContent();
    visitor.confirm("Done");
    return secret;
  }
}
