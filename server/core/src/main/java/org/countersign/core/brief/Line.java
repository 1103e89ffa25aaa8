package org.countersign.core.brief;

import org.countersign.core.text.Place;

/** One line of a brief, or what is left of it after a field's name. */
record Line(Place place, Kind kind, String text) {
  enum Kind {
    TEXT,
    FENCE,
    CODE,
    COMMENT,
    /** Opens a fence or a comment that nothing closes. */
    UNCLOSED
  }

  boolean isBlank() {
    return Markdown.trim(text).isEmpty();
  }

  Line with(String other) {
    return new Line(place, kind, other);
  }
}
