package org.countersign.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.guard.Plan;
import org.countersign.core.pack.Frame;
import org.countersign.core.pack.Prompt;
import org.countersign.core.shell.PathText;

/**
 * Finds the packages that a bot may install without asking. No bot has had a hand in the sources.
 */
final class PlannedPackages {
  /** Those that name packages as an installer takes them, and not all that these pull in. */
  private static final Pattern MANIFEST =
      Pattern.compile(
          "package\\.json|pyproject\\.toml|setup\\.cfg|Pipfile|.*requirements.*\\.(txt|in)|environment\\.ya?ml|go\\.mod|Cargo\\.toml|Gemfile|composer\\.json");

  private static final int MOST_MANIFESTS = 40;
  private static final int LARGEST_MANIFEST = 64 * 1024;

  private PlannedPackages() {}

  static Plan of(Site site, Prompt prompt) {
    List<String> texts = new ArrayList<>(List.of(prompt.brief()));
    prompt.instructions().stream().map(Frame::uncited).forEach(texts::add);
    site.git().files(site.base()).keySet().stream()
        .filter(path -> MANIFEST.matcher(PathText.name(path)).matches())
        .sorted(Comparator.comparingInt(String::length))
        .limit(MOST_MANIFESTS)
        .forEach(path -> read(site, path).ifPresent(texts::add));
    return Plan.of(texts);
  }

  private static Optional<String> read(Site site, String path) {
    try {
      return site.git()
          .read(site.base(), path, LARGEST_MANIFEST)
          .map(bytes -> new String(bytes, UTF_8));
    } catch (Refusal tooLarge) {
      return Optional.empty();
    }
  }
}
