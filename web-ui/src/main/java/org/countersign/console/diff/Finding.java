package org.countersign.console.diff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a reviewer or the gate said of the commit. */
public record Finding(String by, String text) {
  private static final Pattern LINE =
      Pattern.compile(
          "[`'\"]?(?::|#L|,? \\(?(?:at |on )?lines? )([0-9]{1,9})(?![0-9])",
          Pattern.CASE_INSENSITIVE);

  /** {@code line} is that of the new file, or 0 for the file as a whole. */
  record Placed(Finding finding, int line) {}

  /** By path. A finding belongs to the first of the files that it names, by path or unique name. */
  static Map<String, List<Placed>> place(List<Finding> findings, List<String> paths) {
    Map<String, String> byName = new HashMap<>();
    paths.stream()
        .collect(Collectors.groupingBy(path -> path.substring(path.lastIndexOf('/') + 1)))
        .forEach((name, all) -> {
          if (all.size() == 1 && name.contains(".")) {
            byName.put(name, all.getFirst());
          }
        });
    paths.forEach(path -> byName.put(path, path));
    Map<String, List<Placed>> placed = new HashMap<>();
    for (Finding finding : findings) {
      byName.keySet().stream()
          .filter(name -> finding.indexOf(name) >= 0)
          .min(Comparator.comparingInt(finding::indexOf).thenComparingInt(name -> -name.length()))
          .ifPresent(name ->
              placed
                  .computeIfAbsent(byName.get(name), _ -> new ArrayList<>())
                  .add(new Placed(finding, finding.lineAfter(name))));
    }
    return placed;
  }

  private int indexOf(String name) {
    int at = text.indexOf(name);
    while (at >= 0 && (isInName(at - 1) || goesOn(at + name.length()))) {
      at = text.indexOf(name, at + 1);
    }
    return at;
  }

  /** A full stop may end the sentence. */
  private boolean goesOn(int end) {
    return isInName(text.startsWith(".", end) ? end + 1 : end);
  }

  private boolean isInName(int at) {
    return at >= 0
        && at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || "/._-".indexOf(text.charAt(at)) >= 0);
  }

  private int lineAfter(String name) {
    Matcher line = LINE.matcher(text).region(indexOf(name) + name.length(), text.length());
    return line.lookingAt() ? Integer.parseInt(line.group(1)) : 0;
  }
}
