package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.browse.Search;
import org.countersign.core.ledger.Chains;

/**
 * The rows that a search finds. An entry is canonical JSON, so its members can be told by their
 * neighbours: the tables need no copies of them, and a row that is no JSON breaks no query.
 */
final class Matches {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern ASCII = Pattern.compile("[a-z0-9 ._/:-]+");

  /** {@code next} is the leaf below which more may be found, or 0. */
  record Found(List<StoredEntry> rows, long next) {}

  private final StringBuilder clause = new StringBuilder();
  private final List<Object> parameters = new ArrayList<>();
  private final List<String> words;

  Matches(Search search, Names names) {
    words = search.eachWord();
    if (!search.kind().isEmpty()) {
      and("(entry like ? or entry like ?)", ofKind(search.kind()), ofKind(search.kind() + "-%"));
    }
    if (!search.actor().isEmpty()) {
      List<String> starts =
          names.actorsCalled(search.actor()).stream()
              .map(actor -> "{\"actor\":" + Json.write(actor) + ",")
              .toList();
      and(
          starts.stream()
              .map(_ -> "position(? in entry) = 1")
              .collect(Collectors.joining(" or ", "(", ")")),
          starts.stream().map(Matches::bytes).toArray());
    }
    if (!search.chain().isEmpty()) {
      String chain = search.chain();
      and(
          "chain in (?, ?, ?)",
          chain,
          chain.toLowerCase(Locale.ROOT),
          Chains.task(chain.toUpperCase(Locale.ROOT)));
    }
    if (!search.from().isEmpty() || !search.to().isEmpty()) {
      and(
          "substring(entry from length(entry) - 25 for 23) between ? and ?",
          bytes(TIME.format(search.earliest())),
          bytes(TIME.format(search.latest())));
    }
    words.forEach(this::narrowTo);
  }

  /** The pattern of {@code like} for entries whose kind fits this one. */
  static byte[] ofKind(String kind) {
    return bytes("%,\"key\":\"________\",\"kind\":\"" + kind + "\",\"origin\":%");
  }

  /** Those among one page of candidates below a leaf, newest first. */
  Found below(LedgerTables tables, long leaf, int page) {
    List<StoredEntry> candidates =
        tables.where(
            clause + "leaf < ? order by leaf desc limit ?",
            Stream.concat(parameters.stream(), Stream.of(leaf, page)).toList());
    return new Found(
        candidates.stream().filter(row -> row.holds(words)).toList(),
        candidates.size() < page ? 0 : candidates.getLast().leaf());
  }

  /** The database folds the case of ASCII alone, so it only thins out what Java then compares. */
  private void narrowTo(String word) {
    ASCII
        .matcher(word)
        .results()
        .map(MatchResult::group)
        .max(Comparator.comparingInt(String::length))
        .ifPresent(part ->
            and(
                """
                (strpos(lower(encode(entry, 'escape') collate "C"), ?) > 0
                 or exists (select from ledger_text t where t.team_id = e.team_id and t.leaf = e.leaf
                            and strpos(lower(encode(content, 'escape') collate "C"), ?) > 0))
                """,
                part,
                part));
  }

  private void and(String condition, Object... values) {
    clause.append(condition).append(" and ");
    parameters.addAll(List.of(values));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
