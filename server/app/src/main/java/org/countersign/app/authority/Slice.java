package org.countersign.app.authority;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** One page of a list that is held in memory. {@code next} is its last id, if more follow. */
record Slice<T>(List<T> items, @Nullable String next) {
  /** The cursor is looked for among all, since what it names may no longer be wanted. */
  static <T> Slice<T> of(
      List<T> all, Function<T, String> id, Predicate<T> wanted, String after, int limit) {
    int start = after.isEmpty() ? 0 : all.stream().map(id).toList().indexOf(after) + 1;
    if (start == 0 && !after.isEmpty()) {
      throw Refusal.badInput(
          "bad-request", "That is not a cursor.", "Give `after` the `next` of the page before.");
    }
    int size = Math.max(1, limit);
    List<T> found = all.stream().skip(start).filter(wanted).limit(size + 1L).toList();
    return found.size() > size
        ? new Slice<>(found.subList(0, size), id.apply(found.get(size - 1)))
        : new Slice<>(found, null);
  }
}
