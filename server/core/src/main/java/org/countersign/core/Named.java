package org.countersign.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** An enum whose constants are written in lower case with hyphens, in files and in JSON. */
public interface Named {
  String name();

  @JsonValue
  default String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant with this word, in any letter case. */
  static <E extends Enum<E> & Named> Optional<E> parse(Class<E> type, String word) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> constant.word().equalsIgnoreCase(word))
        .findFirst();
  }
}
