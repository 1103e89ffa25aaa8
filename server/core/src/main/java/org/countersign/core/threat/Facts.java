package org.countersign.core.threat;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one record of a feed. Each feed fills some members, and the others are absent.
 *
 * @param summary has passed {@link FeedText}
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
