package org.countersign.core.team;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes a YAML text by writing only the entries that differ, so that its comments stay. */
final class YamlSplice {
  /** An entry of a block mapping or list: its key or name, its value, and its first line from 0. */
  private record Member(String name, Yaml value, int start) {}

  private static final Pattern HASH = Pattern.compile("(?<! ) ++#");
  private static final int MOST_HASHES = 5;

  private final List<String> lines;

  private YamlSplice(String text) {
    lines = new ArrayList<>(text.lines().toList());
  }

  /** Empty if the result would not read as wanted, as with a flow layout or a changed anchor. */
  static Optional<String> of(String text, ObjectNode wanted) {
    try {
      YamlSplice splice = new YamlSplice(text);
      return YamlReader.read(text, "")
          .flatMap(root ->
              YamlWriter.tree(root).equals(wanted)
                  ? Optional.of(splice.lines)
                  : splice.block(root, wanted, 0, splice.lines.size()))
          .map(lines -> String.join("\n", lines) + "\n")
          .filter(result ->
              YamlReader.read(result, "").map(YamlWriter::tree).equals(Optional.of(wanted)));
    } catch (Refusal unreadable) {
      return Optional.empty();
    }
  }

  /**
   * The lines from {@code from} to before {@code to}, which hold {@code old}, made to say wanted.
   */
  private Optional<List<String>> block(Yaml old, JsonNode wanted, int from, int to) {
    List<Member> members = members(old, wanted);
    if (members.isEmpty() || !standInLines(members, wanted.isArray(), from, to)) {
      return Optional.empty();
    }
    int indent = indentOf(members.getFirst().start());
    // The comments right above an entry go with it, except above the first, where they head all.
    List<Integer> cuts = new ArrayList<>(List.of(members.getFirst().start()));
    members.stream().skip(1).forEach(member -> cuts.add(endOfText(member.start(), indent)));
    cuts.add(endOfText(to, indent));
    List<String> result = new ArrayList<>(lines.subList(from, cuts.getFirst()));
    List<String> names = members.stream().map(Member::name).toList();
    for (Map.Entry<String, JsonNode> each : named(wanted)) {
      int at = names.indexOf(each.getKey());
      Optional<List<String>> kept = Optional.empty();
      String head = at < 0 ? "" : lines.get(members.get(at).start());
      if (at >= 0) {
        Member member = members.get(at);
        result.addAll(lines.subList(cuts.get(at), member.start()));
        kept = kept(member, each.getValue(), wanted.isArray(), cuts.get(at + 1));
      }
      result.addAll(
          kept.orElseGet(() ->
              wanted.isArray()
                  ? remarked(YamlWriter.item(each.getValue(), indent), remarkOn(head))
                  : remarked(
                      YamlWriter.entry(each.getKey(), each.getValue(), indent), remarkOn(head))));
    }
    result.addAll(lines.subList(cuts.getLast(), to));
    return Optional.of(result);
  }

  /** The comment that ends a line, with the space before it. A quoted # starts none. */
  private static String remarkOn(String line) {
    for (MatchResult hash : HASH.matcher(line).results().limit(MOST_HASHES).toList()) {
      try {
        if (YamlReader.read(line.substring(0, hash.start()), "").isPresent()) {
          return line.substring(hash.start());
        }
      } catch (Refusal cutInTwo) {
        // The # lies within quotes or brackets.
      }
    }
    return "";
  }

  private static List<String> remarked(List<String> written, String remark) {
    written.set(0, written.getFirst() + remark);
    return written;
  }

  private Optional<List<String>> kept(Member member, JsonNode wanted, boolean isItem, int end) {
    int start = member.start();
    if (YamlWriter.tree(member.value()).equals(wanted)) {
      return Optional.of(lines.subList(start, end));
    }
    if (!isItem) {
      return block(member.value(), wanted, start + 1, end)
          .map(below -> Stream.concat(Stream.of(lines.get(start)), below.stream()).toList());
    }
    int dash = indentOf(start);
    lines.set(start, lines.get(start).replaceFirst("-", " "));
    return block(member.value(), wanted, start, end)
        .filter(item -> item.getFirst().startsWith(" ".repeat(dash + 1)))
        .map(item -> {
          item.set(0, YamlWriter.dashed(item.getFirst(), dash));
          return item;
        });
  }

  private static List<Member> members(Yaml old, JsonNode wanted) {
    if (old instanceof Yaml.Mapping mapping && wanted.isObject() && !wanted.isEmpty()) {
      return mapping.entries().stream()
          .map(entry ->
              new Member(entry.key().text(), entry.value(), entry.key().place().line() - 1))
          .toList();
    }
    if (old instanceof Yaml.Sequence list && wanted.isArray() && !wanted.isEmpty()) {
      return list.items().stream()
          .map(item -> new Member(nameOf(YamlWriter.tree(item)), item, item.place().line() - 1))
          .toList();
    }
    return List.of();
  }

  private static List<Map.Entry<String, JsonNode>> named(JsonNode wanted) {
    return wanted.isArray()
        ? wanted.valueStream().map(item -> Map.entry(nameOf(item), item)).toList()
        : List.copyOf(wanted.properties());
  }

  private static String nameOf(JsonNode item) {
    return item.isString() ? item.asString() : TeamDocument.nameOf(item);
  }

  private boolean standInLines(List<Member> members, boolean areItems, int from, int to) {
    int next = from;
    for (Member member : members) {
      if (member.start() < next || member.start() >= to) {
        return false;
      }
      String line = lines.get(member.start()).stripLeading();
      if (areItems
          ? !line.startsWith("- ")
          : !line.replaceFirst("^[\"']", "").startsWith(member.name())) {
        return false;
      }
      next = member.start() + 1;
    }
    return true;
  }

  /** Where the blank lines and comments before this line begin. Deeper ones may be a script's. */
  private int endOfText(int line, int indent) {
    int at = line;
    while (at > 0
        && (lines.get(at - 1).isBlank()
            || (lines.get(at - 1).stripLeading().startsWith("#") && indentOf(at - 1) <= indent))) {
      at--;
    }
    return at;
  }

  private int indentOf(int line) {
    return lines.get(line).length() - lines.get(line).stripLeading().length();
  }
}
