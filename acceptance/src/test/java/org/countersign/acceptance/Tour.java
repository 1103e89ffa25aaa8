package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.countersign.core.language.Catalogue;

/** Opens every page of the console with its folds, and each dialog once. */
record Tour(Visitor visitor, Catalogue words) {
  /** The buttons that only open a dialog. */
  private static final List<String> DIALOGS =
      List.of(
          "Halt",
          "Ask for changes",
          "Cancel task",
          "Request access",
          "Request a waiver",
          "Request a clearance",
          "Request a grant",
          "Rotate the key",
          "New organisation",
          "Add a permit",
          "New token",
          "Roles",
          "Change roles",
          "Add your SSH key",
          "Set the organisation's ceiling",
          "Set the organisation's cap",
          "Withdraw");

  /** Calls {@code look} with the name of each sight. */
  void take(Consumer<String> look) {
    Page page = visitor.page();
    Set<String> seen = new HashSet<>();
    for (String address : Showcase.shared().addresses()) {
      visitor.go(address);
      assertThat(visitor.find("main")).not().containsText(words.say("This page cannot be shown"));
      if (address.endsWith("/audit")) {
        // Its report comes a moment after the page.
        assertThat(visitor.find("main vaadin-progress-bar:visible")).hasCount(0);
      }
      page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)");
      visitor.rest();
      look.accept(address);
      for (String label : DIALOGS) {
        Locator button =
            visitor
                .find("vaadin-button:visible")
                .filter(
                    new Locator.FilterOptions()
                        .setHasText(
                            Pattern.compile(
                                "^" + words.say(label).replaceAll("[.()?]", ".") + "$")));
        if (!seen.contains(label) && button.count() > 0) {
          seen.add(label);
          button.first().click();
          assertThat(visitor.dialog()).hasCount(1);
          visitor.rest();
          look.accept(address + " " + label);
          visitor.press(words.say("Back"));
          assertThat(visitor.dialog()).hasCount(0);
        }
      }
    }
  }
}
