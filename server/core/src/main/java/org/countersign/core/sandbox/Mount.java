package org.countersign.core.sandbox;

import java.nio.file.Path;

/**
 * A folder of the server's, seen at {@code target} inside the sandbox. A writable one must belong
 * to this run alone. Afterwards it holds the run's changes, and the server can read and delete
 * them.
 *
 * @param scratch whether nobody reads those changes, so that a runner need not bring them back
 */
public record Mount(Path source, String target, boolean writable, boolean scratch) {
  public Mount(Path source, String target, boolean writable) {
    this(source, target, writable, false);
  }

  public Mount {
    if (!target.matches("(/(?!\\.\\.?(/|$))[^/\\x00]+)+")) {
      throw new IllegalArgumentException("Not a plain absolute path: " + target);
    }
  }
}
