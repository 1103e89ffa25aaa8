package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.audit.SearchIndex.BLOCK;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /** Bounds what one transaction reads of the index. */
  private static final int BLOCKS_AT_A_TIME = 1024;

  /** {@code next} is the leaf below which more may be found, or 0. */
  record Found(List<StoredEntry> rows, long next) {}

  private final Condition entries = new Condition();
  private final Condition sieves = new Condition();
  private final List<String> words;
  private final boolean oneChain;

  Matches(Search search, Names names) {
    words = search.eachWord();
    oneChain = !search.chain().isEmpty();
    if (!search.kind().isEmpty()) {
      entries.and(
          "entry like ? or entry like ?", ofKind(search.kind()), ofKind(search.kind() + "-%"));
      sieves.and(allSet(Sieve.ofKind(search.kind())));
    }
    if (!search.actor().isEmpty()) {
      List<String> starts =
          names.actorsCalled(search.actor()).stream()
              .map(actor -> "{\"actor\":" + Json.write(actor) + ",")
              .toList();
      entries.and(
          anyOf(starts.stream().map(_ -> "position(? in entry) = 1")),
          starts.stream().map(Matches::bytes).toArray());
      sieves.and(anyOf(starts.stream().map(start -> allSet(Sieve.ofActor(start)))));
    }
    if (oneChain) {
      String chain = search.chain();
      entries.and(
          "chain in (?, ?, ?)",
          chain,
          chain.toLowerCase(Locale.ROOT),
          Chains.task(chain.toUpperCase(Locale.ROOT)));
    }
    if (!search.from().isEmpty() || !search.to().isEmpty()) {
      byte[] from = bytes(TIME.format(search.earliest()));
      byte[] to = bytes(TIME.format(search.latest()));
      entries.and("substring(entry from length(entry) - 25 for 23) between ? and ?", from, to);
      sieves.and("latest >= ? and earliest <= ?", from, to);
    }
    for (String word : words) {
      narrowTo(word);
      sieves.and(allSet(Sieve.ofWord(word)));
    }
  }

  /** The pattern of {@code like} for entries whose kind fits this one. */
  static byte[] ofKind(String kind) {
    return bytes("%,\"key\":\"________\",\"kind\":\"" + kind + "\",\"origin\":%");
  }

  /** Those among at most one page of candidates below a leaf, newest first. */
  Found below(LedgerTables tables, long leaf, int page) {
    if (oneChain || sieves.isEmpty()) {
      return found(candidates(tables, 0, leaf - 1, page), page, 0);
    }
    long top = tables.lastLeafUpTo(leaf - 1);
    long first = Math.max(0, top / BLOCK - BLOCKS_AT_A_TIME + 1);
    Set<Long> ruledOut =
        new SearchIndex(tables.tx(), tables.team()).ruledOut(first, top / BLOCK, sieves);
    List<StoredEntry> rows = new ArrayList<>();
    for (long block = top / BLOCK; block >= first && rows.size() < page; block--) {
      if (!ruledOut.contains(block)) {
        long last = Math.min(top, block * BLOCK + BLOCK - 1);
        while (block > first && !ruledOut.contains(block - 1)) {
          block--;
        }
        rows.addAll(candidates(tables, block * BLOCK, last, page - rows.size()));
      }
    }
    return found(rows, page, first * BLOCK);
  }

  private List<StoredEntry> candidates(LedgerTables tables, long first, long last, int most) {
    return tables.where(
        entries.sql() + " and leaf between ? and ? order by leaf desc limit ?",
        Stream.concat(entries.values().stream(), Stream.of(first, last, most)).toList());
  }

  private Found found(List<StoredEntry> candidates, int page, long lowestRead) {
    return new Found(
        candidates.stream().filter(row -> row.holds(words)).toList(),
        candidates.size() < page ? lowestRead : candidates.getLast().leaf());
  }

  /** The database folds the case of ASCII alone, so it only thins out what Java then compares. */
  private void narrowTo(String word) {
    ASCII
        .matcher(word)
        .results()
        .map(MatchResult::group)
        .max(Comparator.comparingInt(String::length))
        .ifPresent(part ->
            entries.and(
                """
                strpos(lower(encode(entry, 'escape') collate "C"), ?) > 0
                or exists (select from ledger_text t where t.team_id = e.team_id and t.leaf = e.leaf
                           and strpos(lower(encode(content, 'escape') collate "C"), ?) > 0)
                """,
                part,
                part));
  }

  private static String allSet(IntStream bits) {
    return bits.mapToObj("get_bit(bits, %s) = 1 and "::formatted)
        .collect(Collectors.joining("", "", "true"));
  }

  private static String anyOf(Stream<String> parts) {
    return parts.collect(Collectors.joining(" or "));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
