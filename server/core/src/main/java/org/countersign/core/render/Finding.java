package org.countersign.core.render;

import org.countersign.core.Named;
import tools.jackson.databind.JsonNode;

/**
 * Something that a person should know about one file.
 *
 * @param name the region or the setting; empty for the whole file
 */
public record Finding(Kind kind, String path, String name, String detail) {
  /** The first two are drift. */
  public enum Kind implements Named {
    /** It is not as the baseline has it. */
    EDITED,
    /** It would have shrunk, and stays as it is. */
    PRESERVED,
    /** It shrinks, and the backup has the old text. */
    SHRUNK,
    /** People's own setting stands in the place of ours. */
    THEIRS,
    /** The surface may not read the file. */
    UNREAD
  }

  static Finding theirs(String path, String key, JsonNode theirs, JsonNode ours) {
    String detail =
        theirs.isMissingNode()
            ? "your own table stays, so add %s to it yourself".formatted(ours)
            : "your own %s stays, and the team's %s is not in force".formatted(theirs, ours);
    return new Finding(Kind.THEIRS, path, key, detail);
  }

  public boolean drift() {
    return kind == Kind.EDITED || kind == Kind.PRESERVED;
  }
}
