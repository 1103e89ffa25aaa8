package org.countersign.console.signin;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a sign-in link may lead. */
final class LocalPath {
  private static final int LONGEST = 1000;
  private static final Pattern PLAIN =
      Pattern.compile("(/[A-Za-z0-9][A-Za-z0-9._-]*)+(\\?[A-Za-z0-9._~%=&+*:,/-]+)?");

  private LocalPath() {}

  /** The path, if no browser could read it as another server's address; else the overview's. */
  static String orBoard(@Nullable String path) {
    return path != null && path.length() <= LONGEST && PLAIN.matcher(path).matches() ? path : "/";
  }
}
