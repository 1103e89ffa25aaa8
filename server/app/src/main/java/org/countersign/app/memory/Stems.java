package org.countersign.app.memory;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.store.Tx;
import org.countersign.core.memory.IndexTerms;

/**
 * The stems of words, by PostgreSQL's stemmers. Nobody says which language a text is in, and a
 * title is too short to tell, so each word has its stems in all of the console's four.
 */
final class Stems {
  private static final String QUERY =
      """
      select word, ts_lexize('pg_catalog.english_stem', word), ts_lexize('pg_catalog.german_stem', word),
        ts_lexize('pg_catalog.french_stem', word), ts_lexize('pg_catalog.italian_stem', word)
      from unnest(?::text[]) word
      """;
  private static final int LANGUAGES = 4;

  private final Map<String, Set<String>> stems = new HashMap<>();
  private final Set<String> stopWords = new HashSet<>();

  Stems(Tx tx, Collection<String> words) {
    String[] asked =
        words.stream()
            .flatMap(word -> Stream.of(word, IndexTerms.plain(word)))
            .distinct()
            .toArray(String[]::new);
    tx.list(QUERY, this::read, (Object) asked);
  }

  /** A word matches another if they share one of these. */
  Set<String> of(String word) {
    String plain = IndexTerms.plain(word);
    Set<String> own = stems.getOrDefault(word, Set.of(plain));
    if (plain.equals(word)) {
      return own;
    }
    Set<String> both = new HashSet<>(own);
    both.addAll(stems.getOrDefault(plain, Set.of()));
    return both;
  }

  /** Whether it says nothing in one of the languages. In another it may. */
  boolean isStopWord(String word) {
    return stopWords.contains(word);
  }

  private String read(ResultSet row) throws SQLException {
    String word = row.getString(1);
    Set<String> found = new HashSet<>();
    for (int language = 0; language < LANGUAGES; language++) {
      String[] stem = (String[]) row.getArray(2 + language).getArray();
      if (stem.length == 0) {
        stopWords.add(word);
      }
      found.add(IndexTerms.plain(stem.length == 0 ? word : stem[0]));
    }
    stems.put(word, found);
    return word;
  }
}
