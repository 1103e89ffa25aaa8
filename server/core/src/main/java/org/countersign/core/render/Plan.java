package org.countersign.core.render;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * All that a command would do to a tree.
 *
 * @param folders those that stay, even if they end up empty
 */
public record Plan(List<Change> changes, List<Finding> findings, Set<String> folders) {
  /** One file's content before and after, each null where there is no file. */
  public static final class Change {
    private final String path;
    private final byte @Nullable [] before;
    private final byte @Nullable [] after;

    public Change(String path, Optional<byte[]> before, Optional<byte[]> after) {
      this.path = path;
      this.before = before.orElse(null);
      this.after = after.orElse(null);
    }

    public String path() {
      return path;
    }

    public Optional<byte[]> before() {
      return Optional.ofNullable(before);
    }

    public Optional<byte[]> after() {
      return Optional.ofNullable(after);
    }

    public boolean changesNothing() {
      return Arrays.equals(before, after);
    }

    public String verb() {
      return before == null ? "create" : after == null ? "delete" : "update";
    }
  }

  /** Of each file before and after, for a clearance. */
  public String digest() {
    return Sha256.hex(
        Json.write(
            changes.stream()
                .map(change ->
                    List.of(
                        change.path(),
                        change.before().map(Sha256::hex).orElse(""),
                        change.after().map(Sha256::hex).orElse("")))
                .toList()));
  }
}
