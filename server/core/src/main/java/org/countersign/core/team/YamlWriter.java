package org.countersign.core.team;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes text, lists and mappings as block YAML that {@link YamlReader} reads back the same. */
final class YamlWriter {
  private static final Pattern PLAIN = Pattern.compile("[\\w/.][\\w/.:@+=$&|;*, -]*+");
  private static final Pattern NOT_PLAIN = Pattern.compile("(?i)null|\\.\\.\\..*|.*(: .*|[: ])");
  private static final Pattern SCRIPT = Pattern.compile("[!-~][ -~\n]*+(?<=[!-~])");

  private YamlWriter() {}

  static JsonNode tree(Yaml node) {
    return tree(node, false);
  }

  /** In a list, and as a variable, {@code ~} and {@code null} are read as the words they are. */
  private static JsonNode tree(Yaml node, boolean verbatim) {
    return switch (node) {
      case Yaml.Scalar scalar ->
          scalar.isNull() && !verbatim ? Json.MAPPER.nullNode() : TeamDocument.text(scalar.text());
      case Yaml.Sequence list ->
          Json.MAPPER
              .createArrayNode()
              .addAll(
                  list.items().stream()
                      .map(item -> tree(item, item instanceof Yaml.Scalar))
                      .toList());
      case Yaml.Mapping mapping -> {
        ObjectNode object = Json.MAPPER.createObjectNode();
        for (Yaml.Entry entry : mapping.entries()) {
          String key = entry.key().text();
          boolean variables = key.equalsIgnoreCase("env") && entry.value() instanceof Yaml.Mapping;
          object.set(key, tree(entry.value(), verbatim || variables));
        }
        yield object;
      }
    };
  }

  static String text(ObjectNode root) {
    List<String> lines = new ArrayList<>();
    root.forEachEntry((key, value) -> lines.addAll(entry(key, value, 0)));
    return String.join("\n", lines) + "\n";
  }

  static List<String> entry(String key, JsonNode value, int indent) {
    return after(" ".repeat(indent) + scalar(key) + ":", value, indent + 2);
  }

  static List<String> item(JsonNode value, int indent) {
    if (!value.isObject() || value.isEmpty()) {
      return after(" ".repeat(indent) + "-", value, indent + 2);
    }
    List<String> lines = new ArrayList<>();
    value.forEachEntry((key, member) -> lines.addAll(entry(key, member, indent + 2)));
    lines.set(0, dashed(lines.getFirst(), indent));
    return lines;
  }

  static String dashed(String line, int indent) {
    return line.substring(0, indent) + "-" + line.substring(indent + 1);
  }

  private static List<String> after(String head, JsonNode value, int indent) {
    List<String> lines = new ArrayList<>();
    if (value.isNull()) {
      lines.add(head);
    } else if (value.isContainer() && value.isEmpty()) {
      lines.add(head + (value.isArray() ? " []" : " {}"));
    } else if (value.isArray()) {
      lines.add(head);
      value.forEach(item -> lines.addAll(item(item, indent)));
    } else if (value.isObject()) {
      lines.add(head);
      value.forEachEntry((key, member) -> lines.addAll(entry(key, member, indent)));
    } else if (value.asString().contains("\n") && SCRIPT.matcher(value.asString()).matches()) {
      lines.add(head + " |-");
      value.asString().lines().forEach(line -> lines.add(" ".repeat(indent) + line));
    } else {
      lines.add(head + " " + scalar(value.asString()));
    }
    return lines;
  }

  private static String scalar(String text) {
    if (PLAIN.matcher(text).matches() && !NOT_PLAIN.matcher(text).matches()) {
      return text;
    }
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .forEach(point -> {
          if (point == '"' || point == '\\') {
            quoted.append('\\').appendCodePoint(point);
          } else if ((point >= ' ' && point <= '~') || Character.isLetterOrDigit(point)) {
            quoted.appendCodePoint(point);
          } else {
            quoted.append((point > 0xFFFF ? "\\U%08X" : "\\u%04X").formatted(point));
          }
        });
    return quoted.append('"').toString();
  }
}
