package org.countersign.core.threat;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one record of a feed. Each feed fills some members, and the others are absent.
 *
 * @param summary as {@link FeedText} leaves it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Facts(
    @Nullable String summary,
    @Nullable List<String> aliases,
    @Nullable List<Advisory.Range> ranges,
    @Nullable List<String> versions,
    Advisory.@Nullable Severity severity,
    @Nullable Double score,
    @Nullable Double epss,
    @Nullable Instant published) {
  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9._:+~!*@/-]{1,300}");

  /** Whether an id, a package's name or a version can stand anywhere as it is. */
  static boolean isWord(String text) {
    return WORD.matcher(text).matches();
  }

  /** A range with a version that is no word grows, and never shrinks. */
  Facts sanitised() {
    return new Facts(
        summary == null ? null : FeedText.of(summary),
        words(aliases),
        ranges == null || ranges.isEmpty() ? null : ranges.stream().map(Facts::sanitised).toList(),
        words(versions),
        severity,
        score,
        epss,
        published);
  }

  private static Advisory.Range sanitised(Advisory.Range range) {
    return new Advisory.Range(
        range.type(),
        range.events().stream()
            .filter(
                event -> isWord(event.version()) || event.kind() == Advisory.Event.Kind.INTRODUCED)
            .map(event -> isWord(event.version()) ? event : new Advisory.Event(event.kind(), "0"))
            .toList());
  }

  private static @Nullable List<String> words(@Nullable List<String> texts) {
    return texts == null || texts.isEmpty()
        ? null
        : texts.stream().filter(Facts::isWord).distinct().toList();
  }

  static Facts told(String summary, @Nullable Instant published) {
    return new Facts(summary, null, null, null, null, null, null, published);
  }

  static Facts rated(double score) {
    return new Facts(null, null, null, null, null, score, null, null);
  }

  static Facts likely(double epss) {
    return new Facts(null, null, null, null, null, null, epss, null);
  }
}
