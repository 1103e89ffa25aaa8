package org.countersign.core.team;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For {@link Widening}: each gives the old value with the narrowings of the new one made to it. */
final class DataWidening {
  private DataWidening() {}

  static @Nullable DataClass work(@Nullable DataClass old, @Nullable DataClass now) {
    return DataClass.orDefault(old).isAbove(DataClass.orDefault(now)) ? old : now;
  }

  static @Nullable DataClass receiver(@Nullable DataClass old, @Nullable DataClass now) {
    return DataClass.orDefault(now).isAbove(DataClass.orDefault(old)) ? old : now;
  }

  static Map<String, DataClass> hosts(Map<String, DataClass> old, Map<String, DataClass> now) {
    boolean lowered =
        old.keySet().equals(now.keySet())
            && now.entrySet().stream()
                .noneMatch(
                    rule -> rule.getValue().isAbove(DataClass.orDefault(old.get(rule.getKey()))));
    return lowered ? now : old;
  }
}
