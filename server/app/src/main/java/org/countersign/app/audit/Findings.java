package org.countersign.app.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The first findings of a check, and the number of the rest. */
final class Findings {
  private static final int MOST = 200;

  private final List<String> first = new ArrayList<>();
  private long more;

  void add(String finding) {
    if (first.size() < MOST) {
      first.add(finding);
    } else {
      more++;
    }
  }

  List<String> list() {
    return Stream.concat(
            first.stream(),
            more == 0 ? Stream.empty() : Stream.of("There are %d more findings.".formatted(more)))
        .toList();
  }
}
