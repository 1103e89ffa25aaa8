package org.countersign.images;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bundle",
    description =
        "Write the chart, the images and their checksums into one archive, and print its SHA-256.")
final class BundleCommand implements Callable<Integer> {
  private final Builder builder;
  private final PrintWriter out;

  @Mixin BuildOptions options = new BuildOptions();

  @Option(
      names = "--with-bot",
      description =
          "Add the bot's image. With Claude Code in it, the bundle is for your own use alone.")
  boolean withBot;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Default: target/countersign-VERSION-offline.tar in the checkout.")
  @Nullable Path file;

  BundleCommand(Builder builder, PrintWriter out) {
    this.builder = builder;
    this.out = out;
  }

  @Override
  public Integer call() throws IOException {
    Checkout checkout = builder.checkout();
    Path bundle =
        Objects.requireNonNullElse(
            file,
            checkout
                .root()
                .resolve("target/countersign-%s-offline.tar".formatted(checkout.version())));
    if (Files.exists(bundle) && !Files.isRegularFile(bundle)) {
      throw Refusal.badInput(
          "usage",
          "%s is not a file.".formatted(Printable.quoted(bundle.toString())),
          "Give --out the name of the archive to write.");
    }
    Path folder = checkout.root().resolve("target/images");
    Order order =
        options.order(
            options.names(withBot ? List.of(Image.values()) : Image.PASSED_ON, checkout.version()),
            folder);
    Path chart = new Chart(checkout.file("helm/countersign")).packageInto(folder);
    new Bundle(checkout.version(), chart, builder.build(order)).write(bundle);
    try (InputStream written = Files.newInputStream(bundle)) {
      out.println(Tar.sha256(written) + "  " + bundle);
    }
    return 0;
  }
}
