package org.countersign.acceptance.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** The bot image of this checkout. */
final class BotImage {
  static final String NAME = "localhost/countersign/bot:0.1.0";

  private BotImage() {}

  /** Builds it unless it is up to date. */
  static Path archive() throws IOException, InterruptedException {
    Path checkout = Path.of("..").toRealPath();
    Process build =
        new ProcessBuilder(
                checkout.resolve("countersign").toString(), "images", "bot", "--no-package")
            .redirectErrorStream(true)
            .start();
    String printed = new String(build.getInputStream().readAllBytes(), UTF_8);
    assertThat(build.waitFor()).as(printed).isZero();
    return checkout.resolve("target/images/bot.tar");
  }
}
