package org.countersign.acceptance;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Takes the manual's pictures. {@code scripts/screenshots} runs it. */
class Screenshots {
  private static final Path FOLDER = Installation.CHECKOUT.resolve("docs/images");

  @RegisterExtension static final Chromium CHROMIUM = Showcase.chromium();

  @Test
  void forTheManual() {
    String team = "/teams/" + Showcase.TEAM;
    String task = team + "/tasks/" + Showcase.shared().ready.id();
    Visitor visitor = CHROMIUM.signIn("/");
    Page page = visitor.page();
    page.setViewportSize(1440, 900);

    take(visitor.open("/"), "overview");
    take(visitor.open("/new-team"), "wizard");
    take(visitor.open(team), "board");
    take(visitor.open(team + "/lead"), "lead");
    take(visitor.open(task), "task");
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    visitor.press("Side by side").find(".sides").first().waitFor();
    take(visitor, "diff-dark");
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
    visitor.press("Unified");
    page.setViewportSize(390, 780);
    visitor.open(task).panel("Decision").scrollIntoViewIfNeeded();
    take(visitor, "phone");
  }

  private static void take(Visitor visitor, String name) {
    visitor
        .rest()
        .page()
        .screenshot(new Page.ScreenshotOptions().setPath(FOLDER.resolve(name + ".png")));
  }
}
