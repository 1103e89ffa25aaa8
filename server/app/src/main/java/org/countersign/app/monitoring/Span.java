package org.countersign.app.monitoring;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/** Something that has ended. Its facts are whole numbers and words. */
record Span(
    Work work,
    @Nullable String parent,
    String name,
    Instant start,
    Instant end,
    boolean failed,
    Map<String, Object> facts) {
  private static final int INTERNAL = 1;
  private static final int UNSET = 0;
  private static final int ERROR = 2;

  /** An export request in OTLP's JSON encoding. */
  static byte[] request(Map<String, Object> resource, List<Span> spans) {
    Map<String, Object> scoped =
        Map.of(
            "scope",
            Map.of("name", "countersign"),
            "spans",
            spans.stream().map(Span::encoded).toList());
    return Json.MAPPER.writeValueAsBytes(
        Map.of(
            "resourceSpans",
            List.of(
                Map.of(
                    "resource",
                    Map.of("attributes", attributes("", resource)),
                    "scopeSpans",
                    List.of(scoped)))));
  }

  private Map<String, Object> encoded() {
    Map<String, Object> all = new LinkedHashMap<>(work.ids());
    all.putAll(facts);
    return Map.of(
        "traceId", work.trace(),
        "spanId", work.span(),
        "parentSpanId", Objects.requireNonNullElse(parent, ""),
        "name", name,
        "kind", INTERNAL,
        "startTimeUnixNano", nanos(start),
        "endTimeUnixNano", nanos(end.isBefore(start) ? start : end),
        "attributes", attributes("countersign.", all),
        "status", Map.of("code", failed ? ERROR : UNSET));
  }

  private static List<Map<String, Object>> attributes(String prefix, Map<String, Object> values) {
    return values.entrySet().stream()
        .map(one ->
            Map.<String, Object>of(
                "key",
                prefix + one.getKey(),
                "value",
                Map.of(
                    one.getValue() instanceof Number ? "intValue" : "stringValue",
                    one.getValue().toString())))
        .toList();
  }

  private static String nanos(Instant time) {
    return Long.toString(Duration.between(Instant.EPOCH, time).toNanos());
  }
}
