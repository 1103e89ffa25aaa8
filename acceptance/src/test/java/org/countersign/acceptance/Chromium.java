package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ReducedMotion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One browser for a test class. A test fails if a page had an error, or called anybody else. */
public final class Chromium implements AfterEachCallback, AfterAllCallback {
  private static final int PATIENCE_MILLIS = Integer.getInteger("countersign.patience", 90_000);

  /** A test's page lives too briefly for the optimising compilers to pay. */
  private static final List<String> SPARING =
      List.of("--disable-gpu", "--in-process-gpu", "--js-flags=--no-maglev --no-turbofan");

  private final List<String> faults = new ArrayList<>();
  private final Supplier<Installation> installation;
  private final Supplier<String> allowed;
  private Playwright playwright;
  private Browser browser;

  private String zone = "UTC";

  Chromium() {
    this(Installation::shared);
  }

  public Chromium(Supplier<Installation> installation) {
    this(installation, () -> installation.get().url());
  }

  /** For servers whose addresses start so. Their certificates are the test's own. */
  Chromium(Supplier<Installation> installation, Supplier<String> allowed) {
    this.installation = installation;
    this.allowed = allowed;
  }

  /** At the first need, so that a class's other tests run without Chromium. */
  private void launch() {
    // The shell draws pages with the same engine, and spends no time on a window around them.
    Path chromium =
        Installation.program(
            "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium).setArgs(SPARING));
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
  }

  /** For the windows that are opened from now on. */
  Chromium inZone(String zone) {
    this.zone = zone;
    return this;
  }

  /** A window with cookies of its own, in which nobody is signed in. */
  public Page newPage() {
    if (browser == null) {
      launch();
    }
    Page page =
        browser
            .newContext(
                new Browser.NewContextOptions()
                    .setIgnoreHTTPSErrors(true)
                    .setTimezoneId(zone)
                    .setReducedMotion(ReducedMotion.REDUCE))
            .newPage();
    page.context().setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(faults::add);
    page.onConsoleMessage(message -> {
      if (message.type().equals("error") && !message.text().contains("status of 401")) {
        faults.add(message.text());
      }
    });
    page.onRequest(request -> {
      if (!request.url().startsWith(allowed.get())) {
        faults.add("It asked for " + request.url());
      }
    });
    return page;
  }

  /** The installation's first person, at this address. */
  Visitor signIn(String path) {
    return signIn(installation.get(), path);
  }

  Visitor signIn(Installation at, String path) {
    return signIn(at.cli("console", "--json").exits(0).json().path("url").asString(), path);
  }

  Visitor signIn(Colleague colleague, String path) {
    return signIn(colleague.signInUrl(), path);
  }

  private Visitor signIn(String link, String path) {
    Page page = newPage();
    page.navigate(link + "&to=" + path);
    return new Visitor(page);
  }

  /** Whether a fault with these words has occurred. It then no longer fails the test. */
  boolean takeFault(String words) {
    return faults.removeIf(fault -> fault.contains(words));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (browser != null) {
      List.copyOf(browser.contexts()).forEach(each -> each.close());
    }
    List<String> seen = List.copyOf(faults);
    faults.clear();
    assertThat(seen).isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (playwright != null) {
      playwright.close();
    }
  }
}
