package org.countersign.core.task;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.text.Words;

/**
 * Which of a team's tasks are meant. What is empty matches all.
 *
 * @param text a task's id, or words that its brief has, in any order and letter case
 * @param mine only those that the caller submitted
 */
public record TaskFilter(Set<TaskState> states, String text, String repository, boolean mine) {
  public static final TaskFilter ALL = new TaskFilter(Set.of(), "", "", false);
  public static final int LONGEST_TEXT = 200;

  public TaskFilter {
    text = Words.optional(text, "search", LONGEST_TEXT);
    repository = Words.optional(repository, "repository", LONGEST_TEXT);
  }

  public TaskFilter in(Set<TaskState> others) {
    return new TaskFilter(others, text, repository, mine);
  }

  public List<String> words() {
    return Stream.of(text.split("\\s+", -1)).filter(word -> !word.isEmpty()).distinct().toList();
  }
}
