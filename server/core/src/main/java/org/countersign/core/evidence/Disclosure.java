package org.countersign.core.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.ledger.Entry;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/**
 * What an evidence file tells of its team through the entries of one kind.
 *
 * @param authority whether they are the team's, and not the task's
 * @param words their clear text, without ids, digests, keys and times
 */
public record Disclosure(String kind, boolean authority, int entries, List<String> words) {
  private static final Pattern OPAQUE =
      Pattern.compile(
          "(?s)|(person:)?[0-9a-f-]{32,}|[A-Z]{1,3}-[0-9a-f]{8}|\\d{4}-\\d\\d-\\d\\dT.*|.*[A-Za-z0-9+/]{42}.*");

  /** For a file that the server has just written. */
  public static List<Disclosure> of(byte[] evidence) {
    Map<String, List<Entry>> kinds = new LinkedHashMap<>();
    for (Entry entry : EvidenceVerifier.entriesOf(evidence)) {
      kinds.computeIfAbsent(entry.kind(), _ -> new ArrayList<>()).add(entry);
    }
    return kinds.values().stream()
        .map(Disclosure::of)
        .sorted(Comparator.comparing(Disclosure::authority))
        .toList();
  }

  public String line() {
    return "%s (%d) %s".formatted(kind, entries, String.join(", ", words)).strip();
  }

  private static Disclosure of(List<Entry> entries) {
    return new Disclosure(
        entries.getFirst().kind(),
        EvidenceVerifier.isAuthority(entries.getFirst()),
        entries.size(),
        entries.stream()
            .flatMap(entry -> texts(entry.data()))
            .filter(OPAQUE.asMatchPredicate().negate())
            .map(Printable::line)
            .distinct()
            .toList());
  }

  private static Stream<String> texts(JsonNode node) {
    return node.isString()
        ? Stream.of(node.asString())
        : node.valueStream().flatMap(Disclosure::texts);
  }
}
