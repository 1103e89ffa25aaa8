package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A person's way in and out. */
@Slow
class PeopleIT {

  private static final String NAME = "<b id=planted>Prüfer</b> 50%";

  private static final String CLICK_AS_ITS_ROW_IS_REDRAWN =
      """
      button => {
        const open = XMLHttpRequest.prototype.open;
        XMLHttpRequest.prototype.open = function (...address) {
          this.addEventListener('readystatechange', () => {
            if (this.readyState != 4 || !/Withdraw link: [^"]*planted/.test(this.responseText)) return;
            XMLHttpRequest.prototype.open = open;
            button.click();
          });
          open.apply(this, address);
        };
      }
      """;

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @Test
  void anInvitedPersonSignsInMakesATokenAndIsShutOutAtOnce() {
    Page operator = CHROMIUM.newPage();
    Page invited = CHROMIUM.newPage();

    operator.navigate(url(installation.cli("console", "--json")) + "&to=/people");
    the(operator, TEXTBOX, "Name").fill(NAME);
    the(operator, TEXTBOX, "Name").press("Enter");
    String link = shownOnce(operator);
    // As a mail scanner would.
    assertThat(operator.request().get(link).status()).isEqualTo(200);

    invited.navigate(link);
    assertThat(invited.locator("strong")).hasText(NAME);
    the(invited, BUTTON, "Sign in").click();
    assertThat(invited.locator(".empty")).containsText("put “" + NAME + "” on its roster");
    assertThat(operator.request().post(link).status()).isEqualTo(401);
    the(invited, LINK, "Go to People").click();
    the(invited, BUTTON, "Make a token").click();
    String token = shownOnce(invited);
    assertThat(invited.locator("body")).not().containsText(token);
    assertThat(the(invited, BUTTON, "Invite")).isHidden();
    String ownLink = url(installation.cliWithToken(token, "", "console", "--json"));
    assertThat(the(operator, BUTTON, "Withdraw link: " + NAME)).hasCount(0);
    the(operator, BUTTON, "Disable: " + NAME).evaluate(CLICK_AS_ITS_ROW_IS_REDRAWN);
    installation.cli("people", "link", NAME).exits(0);

    the(operator, BUTTON, "Disable for good").click();
    assertThat(invited.getByText("Sign in to Countersign")).isVisible();
    assertThat(invited.navigate(ownLink).status()).isEqualTo(401);
    assertThat(installation.cliWithToken(token, "", "people", "list", "--json").exits(1).code())
        .isEqualTo("not-signed-in");
    assertThat(operator.locator("#planted")).hasCount(0);
  }

  @Test
  void theCommandLineDoesTheSame() {
    Colleague colleague = new Colleague(installation, "approver");
    colleague.cli("people", "invite", "friend").exits(1);
    assertThat(colleague.signInUrl()).startsWith(installation.url() + "/sign-in?code=");

    String link = url(installation.cli("people", "link", colleague.name, "--json"));
    assertThat(colleague.cli("people", "list").exits(0).out())
        .containsPattern(colleague.name + " +active +2\\S+Z +" + colleague.id);
    installation.cli("people", "withdraw", colleague.id).exits(0);
    assertThat(installation.http("GET", link.replace(installation.url(), ""), "", "").statusCode())
        .isEqualTo(401);

    String token = colleague.cli("people", "token").exits(0).out().strip();
    assertThat(colleague.api("GET", "/me", "").statusCode()).isEqualTo(401);
    installation.cliWithToken(token, "", "people", "token", "--revoke").exits(0);
    installation.cliWithToken(token, "", "people", "list").exits(1);

    assertThat(installation.cli("people", "disable", colleague.name).exits(0).out())
        .contains("is disabled");
    assertThat(installation.cli("people", "disable", "nobody", "--json").exits(2).code())
        .isEqualTo("person-unknown");
  }

  private static String shownOnce(Page page) {
    String secret = page.locator(".shown-once code").first().textContent();
    the(page, BUTTON, "Done").click();
    return secret;
  }

  private static String url(Ran ran) {
    return ran.exits(0).json().path("url").asString();
  }

  private static Locator the(Page page, AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }
}
