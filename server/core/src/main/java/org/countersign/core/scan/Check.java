package org.countersign.core.scan;

import java.util.List;

/**
 * A close look at each place where one of the literals begins. In a literal, a letter stands for
 * both cases, 0 for any digit, and a space for any white space.
 */
record Check(List<String> literals, boolean wordStart, Look look) {
  interface Look {
    void at(Window window, int start);
  }

  /** The literals are separated by {@code |}. */
  static Check anywhere(String literals, Look look) {
    return new Check(List.of(literals.split("\\|")), false, look);
  }

  static Check word(String literals, Look look) {
    return new Check(List.of(literals.split("\\|")), true, look);
  }
}
