package org.countersign.core.render;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;

/** A text and our regions in it. Taking a region out undoes putting it in, to the byte. */
public final class Fences {
  private static final Pattern FENCE =
      Pattern.compile("(?md)^(?:<!--|#)[ \\t]*+countersign:(begin|end)\\b([^\\r\\n]*+)");
  private static final Pattern NAME =
      Pattern.compile("[ \\t]++(\\w[\\w.-]*?)[ \\t]*+(?:-->)?[ \\t]*+");
  private static final Pattern DASHES_BEFORE = Pattern.compile("---\\r?\\n");
  private static final Pattern DASHES_AFTER = Pattern.compile("\\r?\\n---(?=\\r?\\n|\\z)");

  /** It reaches from the start of one fence to the end of the other, without that line's end. */
  private record Span(int start, int end, String body) {}

  private final String path;
  private final String text;
  private final Map<String, Span> spans = new LinkedHashMap<>();

  private Fences(String path, String text) {
    this.path = path;
    this.text = text;
  }

  /** Refuses fences that do not pair up. */
  static Fences read(String path, String text) {
    Fences fences = new Fences(path, text);
    fences.scan();
    return fences;
  }

  /** What people wrote themselves. A text with broken fences is given whole. */
  public static String outside(String path, String text) {
    try {
      return read(path, text).withoutAll().text;
    } catch (Refusal _) {
      return text;
    }
  }

  String text() {
    return text;
  }

  Set<String> names() {
    return spans.keySet();
  }

  Optional<String> body(String name) {
    return Optional.ofNullable(spans.get(name)).map(Span::body);
  }

  Fences with(Region region) {
    Span old = spans.get(region.name());
    if (old != null) {
      return old.body().equals(region.text())
          ? this
          : spliced(old.start(), old.end(), fenced(region, lineEndIn(old)));
    }
    String eol = SavedText.lineEnd(text);
    String block = fenced(region, eol);
    if (text.isEmpty()) {
      return spliced(0, 0, block + eol);
    }
    // In TOML, a key after a table's heading would belong to that table.
    if (region.name().equals(Region.FRONT_MATTER) || path.endsWith(".toml")) {
      return spliced(0, 0, block + eol + eol);
    }
    int end = text.length() - (text.endsWith(eol) ? eol.length() : 0);
    return spliced(end, end, eol + eol + block);
  }

  Fences without(String name) {
    Span span = spans.get(name);
    return span == null ? this : read(path, cut(text, span));
  }

  /** From the end, so that the other spans hold and the text is scanned only once more. */
  Fences withoutAll() {
    String rest = text;
    for (Span span : List.copyOf(spans.values()).reversed()) {
      rest = cut(rest, span);
    }
    return read(path, rest);
  }

  private String cut(String from, Span span) {
    String eol = lineEndIn(span);
    int start = span.start();
    int end = span.end();
    for (int i = 0; i < 2; i++) {
      if (span.start() == 0) {
        end += from.startsWith(eol, end) ? eol.length() : 0;
      } else {
        start -= from.startsWith(eol, start - eol.length()) ? eol.length() : 0;
      }
    }
    return from.substring(0, start) + from.substring(end);
  }

  private Fences spliced(int start, int end, String insert) {
    return read(path, text.substring(0, start) + insert + text.substring(end));
  }

  private String lineEndIn(Span span) {
    return SavedText.lineEnd(text.substring(span.start(), span.end()));
  }

  private String fenced(Region region, String eol) {
    boolean head = region.name().equals(Region.FRONT_MATTER);
    String fence =
        path.endsWith(".md") && !head ? "<!-- countersign:%s %s -->" : "# countersign:%s %s";
    String block =
        String.join(
            "\n",
            fence.formatted("begin", region.name()),
            region.text(),
            fence.formatted("end", region.name()));
    return (head ? "---\n" + block + "\n---" : block).replace("\n", eol);
  }

  private void scan() {
    MatchResult begin = null;
    for (MatchResult fence : FENCE.matcher(text).results().toList()) {
      String name = nameOf(fence);
      if (fence.group(1).equals("end")) {
        if (begin == null || !nameOf(begin).equals(name)) {
          throw broken(fence, "the region %s ends here, and has not begun.".formatted(name));
        }
        spans.put(name, span(begin, fence));
        begin = null;
      } else if (begin != null) {
        throw unended(begin);
      } else if (spans.containsKey(name)) {
        throw broken(fence, "the region %s is there twice.".formatted(name));
      } else {
        begin = fence;
      }
    }
    if (begin != null) {
      throw unended(begin);
    }
  }

  private Span span(MatchResult begin, MatchResult end) {
    String body = Region.plain(text.substring(begin.end(), end.start()));
    if (!nameOf(begin).equals(Region.FRONT_MATTER)) {
      return new Span(begin.start(), end.end(), body);
    }
    // A key beside the fences could give a bot other tools.
    Matcher after = DASHES_AFTER.matcher(text).region(end.end(), text.length());
    if (!DASHES_BEFORE.matcher(text).region(0, begin.start()).matches() || !after.lookingAt()) {
      throw broken(begin, "the front matter must come first, and hold nothing outside its fences.");
    }
    return new Span(0, after.end(), body);
  }

  private String nameOf(MatchResult fence) {
    Matcher name = NAME.matcher(fence.group(2));
    if (!name.matches()) {
      throw broken(fence, "this fence names no region.");
    }
    return name.group(1);
  }

  private Refusal unended(MatchResult begin) {
    return broken(begin, "the region %s begins here, and does not end.".formatted(nameOf(begin)));
  }

  private Refusal broken(MatchResult fence, String reason) {
    return Place.at(path, text, fence.start())
        .refusal(
            "fence-broken",
            reason,
            "Mend the fence, or take the whole region out. Nothing was changed.");
  }
}
