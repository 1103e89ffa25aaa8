package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "images",
    description = "Build the container images, and print each one's name and digest.")
final class ImagesCommand implements Callable<Integer> {
  private final Builder builder;
  private final PrintWriter out;

  @Parameters(
      paramLabel = "server|gateway|sidecar|bot",
      description = "Default: all but bot, which holds the proprietary Claude Code.")
  List<Image> images = new ArrayList<>();

  @Mixin BuildOptions options = new BuildOptions();

  @Option(
      names = "--name",
      paramLabel = "IMAGE",
      description = "The full name, when building one image.")
  @Nullable String name;

  @Option(names = "--push", description = "Push to the registry, instead of writing archives.")
  boolean push;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the archives go. Default: target/images in the checkout.")
  @Nullable Path folder;

  ImagesCommand(Builder builder, PrintWriter out) {
    this.builder = builder;
    this.out = out;
  }

  @Override
  public Integer call() throws IOException {
    for (Builder.Built built : builder.build(options.order(names(), destination()))) {
      out.println(
          built.name()
              + "@"
              + built.digest()
              + (built.archive() == null ? "" : " " + built.archive()));
    }
    return 0;
  }

  private Map<Image, ImageReference> names() {
    String version = builder.checkout().version();
    if (name == null) {
      return options.names(images.isEmpty() ? Image.PASSED_ON : images, version);
    }
    if (images.size() != 1 || options.registry != null || options.tag != null) {
      throw Refusal.badInput(
          "usage",
          "--name is the full name of one image.",
          "Say which image, and leave --registry out.");
    }
    return Map.of(images.getFirst(), Names.tagged(name, version));
  }

  private @Nullable Path destination() {
    if (!push) {
      return Objects.requireNonNullElse(folder, builder.checkout().root().resolve("target/images"));
    }
    if (folder != null || (options.registry == null && name == null)) {
      throw Refusal.badInput(
          "usage",
          "--push sends the images to a registry, and writes no archive.",
          "Give --registry or --name, and leave --out out.");
    }
    return null;
  }
}
