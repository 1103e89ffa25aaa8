package org.countersign.core.team;

import java.util.List;
import org.countersign.core.text.Place;

/** A YAML node that knows its line. Scalars stay the text that was typed. */
public sealed interface Yaml {
  Place place();

  /** One value. */
  record Scalar(Place place, String text, boolean plain) implements Yaml {
    boolean isNull() {
      return plain && (text.isEmpty() || text.equals("~") || text.equalsIgnoreCase("null"));
    }
  }

  /** A list. */
  record Sequence(Place place, List<Yaml> items) implements Yaml {}

  /** Keys with values. */
  record Mapping(Place place, List<Entry> entries) implements Yaml {}

  /** A key and its value. */
  record Entry(Scalar key, Yaml value) {}
}
