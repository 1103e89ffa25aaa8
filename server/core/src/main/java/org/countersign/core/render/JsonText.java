package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Adds a child to an object or a list of a JSON text, or takes one out, and moves no other byte.
 */
record JsonText(String text) {
  /** A member with its name, or an item. */
  private record Child(int start, int end) {}

  private record Container(int open, List<Child> children) {}

  /** The child is given as JSON, a member with its name. */
  JsonText adding(List<String> path, String child) {
    Container into = container(path);
    if (into.children().isEmpty()) {
      String line = SavedText.lineEnd(text) + indentation(into.open());
      return spliced(into.open() + 1, into.open() + 1, line + "  " + child + line);
    }
    String space = text.substring(into.open() + 1, into.children().getFirst().start());
    int end = into.children().getLast().end();
    return spliced(end, end, "," + space + child);
  }

  JsonText removing(List<String> path, int index) {
    Container from = container(path);
    List<Child> children = from.children();
    Child child = children.get(index);
    if (index + 1 < children.size()) {
      return spliced(child.start(), children.get(index + 1).start(), "");
    }
    if (index > 0) {
      return spliced(children.get(index - 1).end(), child.end(), "");
    }
    Matcher line =
        Pattern.compile("\\r?\\n" + indentation(from.open()))
            .matcher(text)
            .region(child.end(), text.length());
    return spliced(from.open() + 1, line.lookingAt() ? line.end() : child.end(), "");
  }

  private JsonText spliced(int start, int end, String insert) {
    return new JsonText(text.substring(0, start) + insert + text.substring(end));
  }

  private String indentation(int at) {
    String line = text.substring(text.lastIndexOf('\n', at) + 1, at);
    return line.substring(0, line.length() - line.stripLeading().length());
  }

  private Container container(List<String> path) {
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      parser.nextToken();
      for (String name : path) {
        while (!name.equals(Objects.requireNonNull(parser.nextName()))) {
          parser.nextToken();
          parser.skipChildren();
        }
        parser.nextToken();
      }
      int open = offset(parser);
      List<Child> children = new ArrayList<>();
      for (JsonToken token = parser.nextToken(); !token.isStructEnd(); ) {
        int start = offset(parser);
        if (token == JsonToken.PROPERTY_NAME) {
          parser.nextToken();
        }
        parser.skipChildren();
        token = parser.nextToken();
        int end = offset(parser);
        while (" \t\r\n,".indexOf(text.charAt(end - 1)) >= 0) {
          end--;
        }
        children.add(new Child(start, end));
      }
      return new Container(open, children);
    }
  }

  private static int offset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
