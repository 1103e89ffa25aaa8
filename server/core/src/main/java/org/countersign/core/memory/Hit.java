package org.countersign.core.memory;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** An item in a list, with a passage of its text. With {@code peer}, the words are that peer's. */
public record Hit(
    Item.Kind kind,
    String id,
    String title,
    String passage,
    DataClass dataClass,
    Instant at,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String peer) {

  private static final int PASSAGE = 240;
  private static final int LEAD_IN = 60;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}\\p{M}]++");

  /** What a search found: {@code total} items, of which these are the best. */
  public record Found(List<Hit> hits, int total) {}

  /**
   * The neighbours of a task, page or decision.
   *
   * @param paths the files that it changed, or the globs that it is about
   * @param linked those that it names or comes from, and those that name it or come from it
   * @param samePaths those about the same files
   * @param given what a task's bots had in their extracts
   */
  public record Links(List<String> paths, List<Hit> linked, List<Hit> samePaths, List<Hit> given) {
    public static final Links NONE = new Links(List.of(), List.of(), List.of(), List.of());
  }

  /** The passage is around the first word that begins with one of these stems. */
  public static Hit of(Item item, Collection<String> stems) {
    String text = item.text().strip().replaceAll("\\s+", " ");
    int found =
        stems.isEmpty()
            ? 0
            : WORD.matcher(text)
                .results()
                .filter(word ->
                    stems.stream()
                        .anyMatch(
                            IndexTerms.plain(word.group().toLowerCase(Locale.ROOT))::startsWith))
                .findFirst()
                .map(MatchResult::start)
                .orElse(0);
    int start = found <= LEAD_IN ? 0 : text.lastIndexOf(' ', found - LEAD_IN) + 1;
    start = found - start > 2 * LEAD_IN ? found : start;
    return new Hit(
        item.kind(),
        item.id(),
        item.title(),
        (start > 0 ? "…" : "") + Printable.clip(text.substring(start), PASSAGE),
        item.dataClass(),
        item.at(),
        item.peer());
  }
}
