package org.countersign.cli.embedded;

import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.Refusal;

/** The two built files that make the server. */
record Build(Path war, Path payara) {
  /** The launcher names the checkout, or a release's folder of libraries, in a system property. */
  static Build ofCheckout() {
    Path root = Path.of(System.getProperty("countersign.checkout", "")).toAbsolutePath();
    Path target =
        Files.exists(root.resolve("countersign.war")) ? root : root.resolve("web-ui/target");
    Build build = new Build(target.resolve("countersign.war"), target.resolve("payara-micro.jar"));
    if (!Files.isReadable(build.war) || !Files.isReadable(build.payara)) {
      throw Refusal.unavailable(
          "not-built",
          "The server is not built in %s.".formatted(target),
          "Run `./countersign up` in the checkout, which builds it.");
    }
    return build;
  }
}
