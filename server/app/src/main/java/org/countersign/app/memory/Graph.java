package org.countersign.app.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.memory.Scores;

/** Follows the links between items: by the ids that they name, their files, and their words. */
final class Graph {
  private static final int MOST_WORDS = 16;
  private static final int WORDS_READ = 200;
  private static final int MOST_PATHS = 20;
  private static final int MOST_LISTED = 10;
  private static final int MOST_OF_A_KIND = 4;

  /** A brief's labels, which all briefs share, and the fields that are no prose. */
  private static final Pattern LABELS =
      Pattern.compile(
          "(?im)^\\W{0,6}((class|paths|repository|tier|effort|data class):.*|(objective|acceptance criteria)\\b)");

  private final Index index;
  private final Postings postings;

  Graph(Index index) {
    this.index = index;
    postings = new Postings(index);
  }

  /**
   * What bears on a task, pages first: what it names, what is about its Paths or shares two of its
   * words, and the pages and decisions that are one link away from the best of those.
   */
  List<Item> bearingOn(Item task, Audience audience) {
    BitSet allowed = postings.likelyFor(audience);
    if (allowed.isEmpty()) {
      return List.of();
    }
    Scores scores = new Scores(postings.all());
    BitSet near = sharingWords(task, scores);
    near.or(meeting(task.paths(), scores));
    near.or(
        weighed(
            Stream.concat(
                    task.links().stream().map(IndexTerms::named),
                    Stream.of(IndexTerms.linkingTo(task.id())))
                .toList(),
            scores,
            20));
    near.and(allowed);
    List<String> next = new ArrayList<>();
    for (Item item : best(scores, near, audience)) {
      next.add(IndexTerms.linkingTo(item.id()));
      item.links().stream().limit(MOST_LISTED).map(IndexTerms::named).forEach(next::add);
    }
    BitSet further = Postings.both(weighed(next, scores, 1), allowed);
    further.andNot(postings.of(Item.Kind.RECEIPT));
    near.or(further);
    return best(scores, near, audience);
  }

  Hit.Links around(Item item, List<String> given) {
    Scores scores = new Scores(postings.all());
    BitSet self = postings.any(List.of(IndexTerms.named(item.id())));
    BitSet naming = postings.any(List.of(IndexTerms.linkingTo(item.id())));
    BitSet sharing = meeting(item.paths(), scores);
    sharing.andNot(self);
    sharing.andNot(naming);
    sharing.andNot(postings.of(Item.Kind.TASK));
    scores.add(postings.of(Item.Kind.PAGE), 10);
    Set<String> linked = new LinkedHashSet<>(item.links());
    index.numbered(scores.best(naming, 2 * MOST_LISTED)).forEach(other -> linked.add(other.id()));
    linked.remove(item.id());
    return new Hit.Links(
        item.paths(),
        hits(index.named(linked)),
        hits(
            index.numbered(scores.best(sharing, MOST_LISTED)).stream()
                .filter(other -> !linked.contains(other.id()))
                .filter(other ->
                    other.repository() == null
                        || item.repository() == null
                        || other.repository().equals(item.repository()))
                .toList()),
        hits(index.named(given)));
  }

  private BitSet sharingWords(Item task, Scores scores) {
    List<String> words =
        IndexTerms.words(
                IndexTerms.withoutIds(
                    task.title() + "\n" + LABELS.matcher(task.text()).replaceAll("")))
            .stream()
            .filter(word -> word.length() > 2)
            .limit(WORDS_READ)
            .toList();
    Stems stems = new Stems(index.tx(), words);
    List<Set<String>> wanted = new ArrayList<>();
    Set<String> all = new HashSet<>();
    for (String word : words) {
      // Two forms of one word are not two words.
      if (wanted.size() < MOST_WORDS
          && !stems.isStopWord(word)
          && Collections.disjoint(all, stems.of(word))) {
        wanted.add(stems.of(word));
        all.addAll(stems.of(word));
      }
    }
    postings.load(all);
    BitSet once = new BitSet();
    BitSet twice = new BitSet();
    for (Set<String> word : wanted) {
      BitSet having = postings.any(word);
      scores.add(having, 1);
      twice.or(Postings.both(once, having));
      once.or(having);
    }
    return wanted.size() > 1 ? twice : once;
  }

  private BitSet meeting(List<String> paths, Scores scores) {
    List<List<String>> places =
        paths.stream().limit(MOST_PATHS).map(IndexTerms::meeting).distinct().toList();
    postings.load(places.stream().flatMap(List::stream).toList());
    BitSet all = new BitSet();
    places.forEach(place -> all.or(weighed(place, scores, 2)));
    return all;
  }

  private BitSet weighed(List<String> terms, Scores scores, double weight) {
    BitSet having = postings.any(terms);
    scores.add(having, weight);
    return having;
  }

  /** Twice as many are read as are wanted, since the audience may not get some of them. */
  private List<Item> best(Scores scores, BitSet among, Audience audience) {
    List<Item> read =
        index.numbered(
            Stream.of(Item.Kind.values())
                .flatMap(kind ->
                    scores
                        .best(Postings.both(among, postings.of(kind)), 2 * MOST_OF_A_KIND)
                        .stream())
                .toList());
    return Stream.of(Item.Kind.values())
        .flatMap(kind -> read.stream().filter(audience.only(kind)::admits).limit(MOST_OF_A_KIND))
        .toList();
  }

  private static List<Hit> hits(List<Item> items) {
    return items.stream().map(item -> Hit.of(item, List.of())).toList();
  }
}
