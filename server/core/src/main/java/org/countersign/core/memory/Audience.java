package org.countersign.core.memory;

import java.util.Set;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * What a bot may be given of a team's memory.
 *
 * @param most the highest data class
 * @param repository if set, it gets nothing of another
 * @param barred repositories whose class is now too high, whatever it was when their work was done
 * @param task the one that it works on, of which it gets nothing in this way
 * @param peers whether it gets what peers have sent
 */
public record Audience(
    DataClass most,
    Set<Item.Kind> kinds,
    @Nullable String repository,
    Set<String> barred,
    @Nullable String task,
    boolean peers) {
  public static final Audience PEOPLE = upTo(DataClass.SECRET, Set.of());

  public static Audience upTo(DataClass most, Set<String> barred) {
    return new Audience(most, Set.of(Item.Kind.values()), null, barred, null, true);
  }

  /**
   * A judge gets no receipt, since another worker may have repeated this one's words, and nothing
   * of a peer, whose work it may be judging. A bot from which files are hidden gets only pages,
   * since all else may tell of those files.
   */
  public static Audience ofRun(
      DataClass data, String repository, String task, boolean judges, boolean seesAll) {
    Set<Item.Kind> kinds =
        !seesAll
            ? Set.of(Item.Kind.PAGE)
            : judges
                ? Set.of(Item.Kind.PAGE, Item.Kind.DECISION)
                : Set.of(Item.Kind.PAGE, Item.Kind.DECISION, Item.Kind.RECEIPT);
    return new Audience(data, kinds, repository, Set.of(), task, !judges);
  }

  public Audience only(Item.Kind kind) {
    return new Audience(
        most, kinds.contains(kind) ? Set.of(kind) : Set.of(), repository, barred, task, peers);
  }

  public boolean admits(Item item) {
    return kinds.contains(item.kind())
        && !item.dataClass().isAbove(most)
        && (peers || item.peer() == null)
        && (item.repository() == null
            || (!barred.contains(item.repository())
                && (repository == null || repository.equals(item.repository()))))
        && (task == null || !(task.equals(item.id()) || task.equals(item.origin())));
  }
}
