package org.countersign.core.pack;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.text.Printable;

/**
 * Lists a commit's skills for a prompt. The model reads one as a file, so none can bring a hook.
 */
public final class Skills {
  private static final int MOST = 100;
  private static final Pattern FILE =
      Pattern.compile("\\.(?:claude|agents|codex)/skills/[^/]+/SKILL\\.md");
  private static final Pattern DESCRIPTION =
      Pattern.compile("(?m)^description:[ \\t]*+(?:[>|][-+]?\\s++)?(.++)");

  private Skills() {}

  /** One line for each, with its path below {@code folder}. */
  public static String list(
      Collection<String> paths, String folder, Function<String, Optional<String>> read) {
    return paths.stream()
        .filter(FILE.asMatchPredicate())
        .limit(MOST)
        .flatMap(path ->
            read
                .apply(path)
                .map(text -> "- %s/%s: %s".formatted(folder, path, description(text)))
                .stream())
        .map(Printable::line)
        .collect(Collectors.joining("\n"));
  }

  private static String description(String skill) {
    Matcher found = DESCRIPTION.matcher(skill);
    return found.find() ? Printable.clip(found.group(1).strip(), 500) : "(no description)";
  }
}
