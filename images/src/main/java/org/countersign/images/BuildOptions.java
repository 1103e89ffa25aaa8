package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.team.Harness;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code images} and {@code bundle} share. */
final class BuildOptions {
  @Option(
      names = "--registry",
      paramLabel = "PREFIX",
      description = "What the names start with. Default: localhost/countersign.")
  @Nullable String registry;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "What the names end with. Default: the version.")
  @Nullable String tag;

  @Option(
      names = "--base",
      paramLabel = "IMAGE|FILE.tar",
      description = "Build on this, instead of a Debian that is bootstrapped here.")
  @Nullable String base;

  @Option(
      names = "--without",
      paramLabel = "claude|codex",
      description = "Leave this harness out of the bot's image.")
  List<String> without = new ArrayList<>();

  @Option(
      names = "--insecure-registry",
      description = "Accept a registry without TLS, or with a certificate that is not trusted.")
  boolean insecureRegistry;

  /** The launcher acts on it. */
  @Option(names = "--no-package", description = "Take the jars as they are, without Maven.")
  boolean noPackage;

  Map<Image, ImageReference> names(Collection<Image> images, String version) {
    String prefix =
        Objects.requireNonNullElse(registry, "localhost/countersign").replaceFirst("/$", "");
    Map<Image, ImageReference> names = new EnumMap<>(Image.class);
    images.forEach(image ->
        names.put(
            image,
            Names.tagged(prefix + "/" + image.word() + (tag == null ? "" : ":" + tag), version)));
    return names;
  }

  Order order(Map<Image, ImageReference> names, @Nullable Path folder) {
    Set<Harness> harnesses = EnumSet.of(Harness.CLAUDE, Harness.CODEX);
    for (String word : without) {
      if (!List.of("claude", "codex").contains(word)) {
        throw Refusal.badInput(
            "usage",
            "The bot's image holds no harness %s.".formatted(Printable.quoted(word)),
            "Give --without claude or codex.");
      }
      harnesses.removeIf(harness -> harness.word().equals(word));
    }
    return new Order(
        names, base == null ? null : Base.of(base), harnesses, folder, insecureRegistry);
  }
}
