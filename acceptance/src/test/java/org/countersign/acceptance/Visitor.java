package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.nio.file.Path;

/** A person at the console, who finds things by their labels. */
public record Visitor(Page page) {
  /** Markup that plants an element if a page takes it for anything but text. */
  static final String MARKUP = "<img id=planted src=x>";

  Locator the(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator button(String label) {
    return the(AriaRole.BUTTON, label);
  }

  Locator panel(String title) {
    return the(AriaRole.REGION, title);
  }

  Locator box(String label) {
    return the(AriaRole.TEXTBOX, label);
  }

  Locator find(String selector) {
    return page.locator(selector);
  }

  Locator dialog() {
    return find("vaadin-dialog[opened]");
  }

  /** Loads another page of the same server. */
  Visitor open(String address) {
    page.navigate(page.url().replaceFirst("(?<=//)([^/]+).*", "$1") + address);
    find("main > *").first().waitFor();
    return rest();
  }

  /** Goes there as by a link, which costs a fraction of loading the console again. */
  public Visitor go(String address) {
    page.evaluate(
        """
        address => {
          window.left = [...document.querySelectorAll('main h1')];
          const link = Object.assign(document.createElement('a'), {href: address, hidden: true});
          document.body.append(link);
          link.click();
          link.remove();
        }
        """,
        address);
    page.waitForFunction(
        "() => !left.some(title => title.isConnected) && document.querySelector('main h1')");
    return rest();
  }

  /** Waits until the server has answered, and nothing moves but what always does. */
  Visitor rest() {
    page.waitForFunction(
        """
        () => !Object.values(window.Vaadin.Flow.clients).some(client => client.isActive?.())
          && !document.querySelector('vaadin-dialog:is([opening], [closing])')
          && document.getAnimations().every(each => each.playState != 'running' || each.effect.getTiming().iterations == Infinity)
        """);
    return this;
  }

  Visitor press(String label) {
    button(label).click();
    return this;
  }

  /** Presses a dialog's button, and waits until the act is done. */
  Visitor confirm(String label) {
    press(label);
    assertThat(button(label)).hasCount(0);
    return this;
  }

  Visitor follow(String label) {
    the(AriaRole.LINK, label).click();
    return this;
  }

  Visitor fill(String label, String text) {
    box(label).fill(text);
    return this;
  }

  Visitor tick(String label, boolean ticked) {
    the(AriaRole.CHECKBOX, label).setChecked(ticked);
    return this;
  }

  Visitor choose(String label, String option) {
    find("vaadin-select:has(label:text-is('" + label + "')) vaadin-select-value-button").click();
    the(AriaRole.OPTION, option).click();
    return this;
  }

  /** Opens the inbox, and in it the one item with these words. */
  Visitor openFromInbox(String words) {
    find("nav a[href=inbox]").click();
    assertThat(find("h1")).hasText("Inbox");
    find("a.item").filter(new Locator.FilterOptions().setHasText(words)).click();
    return this;
  }

  /** Chooses files in the browser's own dialog, and waits until the server has them. */
  Visitor chooseFiles(String label, Path... files) {
    button(label).waitFor();
    rest();
    page.waitForFileChooser(() -> press(label)).setFiles(files);
    assertThat(button("Remove: " + files[files.length - 1].getFileName())).isVisible();
    return this;
  }

  Path download(String label, Path folder) {
    Download download = page.waitForDownload(() -> follow(label));
    Path file = folder.resolve(download.suggestedFilename());
    download.saveAs(file);
    return file;
  }

  /** The part shows the markup as it was typed, and the page has no element from it. */
  void seesAsText(Locator part, String before) {
    assertThat(part).containsText(before + MARKUP);
    assertThat(find("#planted")).hasCount(0);
  }
}
