package org.countersign.core.pack;

import java.util.List;

/** What differs between two versions of a pack. */
public record PackDifference(List<Changed> files) {
  /** One text, with its hunks as in a unified diff. */
  public record Changed(String path, String hunks) {}
}
