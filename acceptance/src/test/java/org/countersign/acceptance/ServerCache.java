package org.countersign.acceptance;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.Home;
import org.countersign.runner.Folders;

/**
 * Hands the unpacked server and its archive of classes from one test's home to the next, which
 * halves the processor time of a start and a stop. The product replaces a copy that is out of date.
 */
public final class ServerCache {

  private static final Path KEPT = Installation.CHECKOUT.resolve("acceptance/target/server-cache");

  private ServerCache() {}

  public static void lendTo(Home home) {
    if (Files.exists(of(home)) || !isCurrent()) {
      return;
    }
    Ran.program(
            KEPT,
            Map.of(),
            List.of("install", "-d", "-m", "700", home.root().toString(), home.cache().toString()))
        .exits(0);
    // The archive fits only jars that keep their times.
    Ran.program(KEPT, Map.of(), List.of("cp", "-a", ".", of(home).toString())).exits(0);
  }

  /** The home's server has stopped. */
  static void takeFrom(Home home) {
    if (Files.exists(of(home).resolve("classes.jsa")) && !isCurrent()) {
      if (Files.exists(KEPT)) {
        Folders.delete(KEPT);
      }
      // The other JVM must never see half a copy, and may be first.
      String move =
          "new=$(mktemp -d \"$2.XXXXXX\") && cp -a \"$1/.\" \"$new\" && { mv -T \"$new\" \"$2\" || rm -r \"$new\"; }";
      Ran.program(
              home.root(),
              Map.of(),
              List.of("sh", "-c", move, "sh", of(home).toString(), KEPT.toString()))
          .exits(0);
    }
  }

  private static boolean isCurrent() {
    Path war = Installation.CHECKOUT.resolve("web-ui/target/countersign.war");
    return KEPT.resolve("classes.jsa").toFile().lastModified() > war.toFile().lastModified();
  }

  private static Path of(Home home) {
    return home.cache().resolve("server");
  }
}
