package org.countersign.core.brief;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.queue.Priority;

/**
 * When a task has its turn.
 *
 * @param depends the ids of the team's tasks that it waits for
 */
public record Ordering(Priority priority, List<String> depends) {
  public static final Ordering PLAIN = new Ordering(Priority.NORMAL, List.of());

  private static final int MOST_AWAITED = 50;
  private static final Pattern TASK = Pattern.compile("T-[1-9][0-9]{0,8}");
  private static final Pattern BETWEEN = Pattern.compile("[\\s,;`\\[\\]]++");

  public Ordering {
    depends = List.copyOf(depends);
  }

  /** The words of a Depends field, without those that name nothing. */
  static List<String> words(Section depends) {
    return depends.items().stream()
        .map(Markdown::withoutTrailingComment)
        .flatMap(BETWEEN::splitAsStream)
        .map(word -> word.endsWith(".") ? word.substring(0, word.length() - 1) : word)
        .filter(word -> !word.matches("(?i)|-|and|none|nothing"))
        .distinct()
        .toList();
  }

  /** Empty unless it lists task ids and nothing else: "unlike T-3" is no order to wait. */
  static Optional<List<String>> tasks(Section depends) {
    List<String> ids =
        words(depends).stream().map(word -> word.toUpperCase(Locale.ROOT)).distinct().toList();
    return Optional.of(ids)
        .filter(_ -> ids.size() <= MOST_AWAITED && ids.stream().allMatch(TASK.asMatchPredicate()));
  }
}
