package org.countersign.app.audit;

import java.util.ArrayList;
import java.util.List;

/** Parts of a {@code where} that must all hold, with their parameters. */
final class Condition {
  private final List<String> parts = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();

  void and(String part, Object... itsValues) {
    parts.add("(" + part + ")");
    values.addAll(List.of(itsValues));
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  String sql() {
    return parts.isEmpty() ? "true" : String.join(" and ", parts);
  }

  List<Object> values() {
    return values;
  }
}
