package org.countersign.app.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.memory.Scores;
import org.countersign.core.text.Printable;

/** Finds the items that have all of some words. */
record WordSearch(Index index, Audience audience) {
  private static final int LONGEST = 500;
  private static final int MOST_WORDS = 12;
  private static final Pattern PREFIX = Pattern.compile("([\\p{L}\\p{N}\\p{M}]{3,}+)\\*");

  /** Words in the title count most; then pages and decisions come first, and then the newest. */
  Hit.Found find(String typed, int skip, int most) {
    String query = Printable.clip(typed, LONGEST);
    List<String> ids = IndexTerms.ids(query);
    List<String> prefixes =
        PREFIX
            .matcher(query)
            .results()
            .flatMap(prefix -> IndexTerms.words(prefix.group(1)).stream())
            .map(IndexTerms::plain)
            .distinct()
            .toList();
    Set<String> words =
        IndexTerms.words(IndexTerms.withoutIds(PREFIX.matcher(query).replaceAll(" ")));
    int asked = ids.size() + prefixes.size() + words.size();
    if (asked == 0 || asked > MOST_WORDS || typed.length() > LONGEST) {
      throw Refusal.badInput(
          "bad-search",
          "A search has 1 to %d words.".formatted(MOST_WORDS),
          "Give the words that the text must hold.");
    }
    Stems stems = new Stems(index.tx(), words);
    Postings postings = new Postings(index);
    postings.load(
        words.stream()
            .flatMap(word -> stems.of(word).stream())
            .flatMap(stem -> Stream.of(stem, IndexTerms.inTitle(stem)))
            .toList());
    Scores scores = new Scores(postings.all());
    BitSet found = postings.likelyFor(audience);
    List<String> shown = new ArrayList<>(prefixes);
    boolean onlyStopWords = words.stream().filter(stems::isStopWord).count() == asked;
    for (String word : words) {
      BitSet having = postings.any(stems.of(word));
      if (onlyStopWords || !stems.isStopWord(word)) {
        found.and(having);
        shown.addAll(stems.of(word));
      }
      scores.add(having, 1);
      scores.add(postings.any(stems.of(word).stream().map(IndexTerms::inTitle).toList()), 1);
    }
    prefixes.forEach(prefix -> found.and(postings.beginningWith(prefix)));
    for (String id : ids) {
      found.and(postings.any(List.of(IndexTerms.named(id), IndexTerms.linkingTo(id))));
      scores.add(postings.any(List.of(IndexTerms.named(id))), 10);
    }
    scores.add(
        postings.any(List.of(IndexTerms.of(Item.Kind.PAGE), IndexTerms.of(Item.Kind.DECISION))),
        0.5);
    List<Integer> best = scores.best(found, skip + most).stream().skip(skip).toList();
    return new Hit.Found(
        index.numbered(best).stream()
            .filter(audience::admits)
            .map(item -> Hit.of(item, shown))
            .toList(),
        found.cardinality());
  }
}
