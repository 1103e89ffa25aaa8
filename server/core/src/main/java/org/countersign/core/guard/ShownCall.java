package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** A whole call as a person reads it: with secrets masked, and nothing in it unseen. */
public record ShownCall(String tool, List<Argument> arguments) {
  /** In characters. Nobody can be asked to check more. */
  public static final int LONGEST = 32_000;

  private static final String BLANKS = "\u034F\u115F\u1160\u17B4\u17B5\u2800\u3164\uFFA0";

  /** What the bot says of its call comes after the call. */
  private static final Set<String> CLAIMS = Set.of("description", "justification");

  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private static final Pattern LIKE_JSON =
      Pattern.compile("(?s)|true|false|null|-?\\d[\\d.eE+-]*+|[\"\\[{].*+");

  /** The name is empty for a tool that takes one text. What is not text is given as JSON. */
  public record Argument(String name, String value) {}

  /** {@code mask} hides the secrets that are known by their value. */
  public static ShownCall of(ToolCall call, UnaryOperator<String> mask) {
    JsonNode all = Tools.arguments(call);
    UnaryOperator<String> shown = text -> visible(SecretSearch.masked(mask.apply(text)));
    return new ShownCall(
        toolOf(call, mask).tool(),
        all.isString()
            ? List.of(new Argument("", shown.apply(all.stringValue())))
            : all.propertyStream()
                .sorted(Comparator.comparing(each -> CLAIMS.contains(each.getKey())))
                .map(each ->
                    new Argument(
                        Printable.line(shown.apply(each.getKey())),
                        shown.apply(each.getValue().stringValue(each.getValue().toString()))))
                .toList());
  }

  /**
   * So that no two calls look alike: a text that could be taken for another value is given as JSON.
   * Empty if a secret would have to be masked.
   */
  public static Optional<ShownCall> exactly(ConnectorCall call, UnaryOperator<String> mask) {
    List<Argument> arguments = new ArrayList<>();
    for (Map.Entry<String, JsonNode> each : call.arguments().properties()) {
      String value = each.getValue().stringValue(each.getValue().toString());
      if (Stream.of(each.getKey(), value)
          .anyMatch(text -> !SecretSearch.masked(mask.apply(text)).equals(text))) {
        return Optional.empty();
      }
      arguments.add(
          new Argument(
              each.getKey().matches("[\\w.-]+")
                  ? each.getKey()
                  : visible(Json.write(each.getKey())),
              readsAsItself(value) ? value : visible(inLines(each.getValue().toString()))));
    }
    return Optional.of(new ShownCall(toolOf(call.asToolCall(), mask).tool(), arguments));
  }

  /** Breaks the line after each escaped line feed, so that a letter still reads as one. */
  private static String inLines(String json) {
    return ESCAPE.matcher(json).replaceAll(escape -> escape.group().equals("\\n") ? "$0\n" : "$0");
  }

  private static boolean readsAsItself(String text) {
    return !LIKE_JSON.matcher(text).matches()
        && text.strip().equals(text)
        && visible(text).equals(text);
  }

  /** Without its arguments. */
  public static ShownCall toolOf(ToolCall call, UnaryOperator<String> mask) {
    String name = SecretSearch.masked(Printable.clip(mask.apply(call.name()), 200));
    return new ShownCall(Printable.line(visible(name)), List.of());
  }

  public ShownCall masked(UnaryOperator<String> mask) {
    return new ShownCall(
        mask.apply(tool),
        arguments.stream()
            .map(each -> new Argument(mask.apply(each.name()), mask.apply(each.value())))
            .toList());
  }

  /** A shell tells a space from what only looks like one, so the reader must too. */
  public static String visible(String text) {
    StringBuilder shown = new StringBuilder();
    Printable.of(text)
        .codePoints()
        .forEach(c ->
            shown.append(
                isUnseen(c)
                    ? (c <= 0xFFFF ? "\\u%04x" : "\\U%08x").formatted(c)
                    : Character.toString(c)));
    return shown.toString();
  }

  private static boolean isUnseen(int c) {
    return switch (Character.getType(c)) {
      case Character.FORMAT, Character.UNASSIGNED, Character.PRIVATE_USE -> true;
      case Character.SPACE_SEPARATOR -> c != ' ';
      default ->
          BLANKS.indexOf(c) >= 0 || (c >= 0xFE00 && c <= 0xFE0F) || (c >= 0xE0100 && c <= 0xE01EF);
    };
  }
}
