package org.countersign.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Pattern;

/** The full id of a git commit. */
public record CommitId(@JsonValue String hex) {
  private static final Pattern FULL = Pattern.compile("[0-9a-f]{40}");
  private static final int SHORTEST_PREFIX = 7;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public CommitId {
    if (!FULL.matcher(hex).matches()) {
      throw new IllegalArgumentException("A commit id has 40 lower-case hex digits.");
    }
  }

  /** Whether the text is this id, or a prefix of it with 7 digits or more. */
  public boolean isNamedBy(String text) {
    String named = text.strip().toLowerCase(Locale.ROOT);
    return named.length() >= SHORTEST_PREFIX && hex.startsWith(named);
  }

  public String shortId() {
    return hex.substring(0, 10);
  }

  @Override
  public String toString() {
    return hex;
  }
}
