package org.countersign.core.dependency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.Refusal;

/** Files in memory. */
record Commit(Map<String, byte[]> bytes) implements Contents {
  /** Paths and their texts, in turn. */
  static Inventory of(String... pathsAndTexts) {
    Map<String, byte[]> bytes = new HashMap<>();
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      bytes.put(pathsAndTexts[i], pathsAndTexts[i + 1].getBytes(UTF_8));
    }
    return Inventory.of(new Commit(bytes));
  }

  static List<String> pinned(Inventory inventory) {
    return inventory.dependencies().stream()
        .filter(Dependency::pinned)
        .map(Dependency::label)
        .distinct()
        .toList();
  }

  /** Each as its reason, and its subject or else its file. */
  static List<String> gaps(Inventory inventory) {
    return inventory.gaps().stream()
        .map(gap ->
            gap.reason().word()
                + " "
                + (gap.subject().startsWith("\"") ? gap.subject().replace("\"", "") : gap.file()))
        .toList();
  }

  @Override
  public SortedMap<String, String> files() {
    SortedMap<String, String> files = new TreeMap<>();
    bytes.forEach(
        (path, content) -> files.put(path, Integer.toHexString(Arrays.hashCode(content))));
    return files;
  }

  @Override
  public Optional<byte[]> read(String path, int mostBytes) {
    if (bytes.containsKey(path) && bytes.get(path).length > mostBytes) {
      throw Refusal.tooLarge("file-too-large", "It is too large.", "");
    }
    return Optional.ofNullable(bytes.get(path));
  }
}
