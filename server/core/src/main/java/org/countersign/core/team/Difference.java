package org.countersign.core.team;

import java.util.List;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * One value that differs between two policies. Text and lists are spelt as JSON.
 *
 * @param path as in a {@link TeamDocument}. That of a whole list stands for its order.
 */
public record Difference(List<String> path, @Nullable String before, @Nullable String after) {
  public static List<Difference> between(@Nullable TeamSpec old, TeamSpec now) {
    return Differences.each(old, now);
  }

  public boolean isOrder() {
    return path.size() == 1 && TeamDocument.isList(path.getFirst());
  }

  /** Whether it is a list whose items make sense only together and in their order. */
  public boolean isSequence() {
    return isSequence(path);
  }

  static boolean isSequence(List<String> path) {
    return path.size() == 3
        && path.getFirst().equals(TeamDocument.BOTS)
        && List.of("command", "arguments").contains(path.getLast());
  }

  /** Whether one of these lines, such as those of {@link Widening}, is about the same value. */
  public boolean isAmong(List<String> lines) {
    return lines.stream().anyMatch(line -> line.startsWith(Printable.line(subject()) + ": ", 2));
  }

  public String line() {
    return Printable.line(
        before == null
            ? "+ %s: %s".formatted(subject(), after)
            : after == null
                ? "- %s: %s".formatted(subject(), before)
                : "~ %s: %s -> %s".formatted(subject(), before, after));
  }

  private String subject() {
    return (isOrder() ? "order of " : "") + String.join(".", path);
  }
}
