package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the readers share. A document that is not as its publisher describes it is an {@link
 * IllegalArgumentException}.
 */
final class Documents {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().disable(StreamReadFeature.AUTO_CLOSE_SOURCE).build();
  private static final int MOST_VALUES = 1_000_000;
  private static final Pattern CVE = Pattern.compile("CVE-[0-9]{4}-[0-9]{4,19}");

  private final Set<String> members;
  private int values;

  private Documents(Set<String> members) {
    this.members = members;
  }

  /** The document with only these members, at any depth. The others pass by without being held. */
  static JsonNode json(InputStream in, Set<String> members) {
    try (JsonParser parser = MAPPER.createParser(in)) {
      require(parser.nextToken() != null, "a document");
      return new Documents(members).value(parser);
    }
  }

  private JsonNode value(JsonParser parser) {
    require(++values <= MOST_VALUES, "fewer values");
    if (parser.isExpectedStartArrayToken()) {
      ArrayNode list = MAPPER.createArrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        list.add(value(parser));
      }
      return list;
    }
    if (!parser.isExpectedStartObjectToken()) {
      return parser.readValueAsTree();
    }
    ObjectNode object = MAPPER.createObjectNode();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      if (members.contains(name)) {
        object.set(name, value(parser));
      } else {
        parser.skipChildren();
      }
    }
    return object;
  }

  static Lines lines(InputStream in, int longest) {
    return new Lines(new InputStreamReader(in, UTF_8), longest);
  }

  /** Unlike a BufferedReader, it holds no line of any length. */
  static final class Lines {
    private final Reader in;
    private final int longest;
    private final char[] block = new char[8192];
    private int at;
    private int end;

    private Lines(Reader in, int longest) {
      this.in = in;
      this.longest = longest;
    }

    /** Null after the last. */
    @Nullable String next() throws IOException {
      StringBuilder line = new StringBuilder();
      while (true) {
        if (at == end) {
          at = 0;
          end = Math.max(in.read(block), 0);
          if (end == 0) {
            return line.isEmpty() ? null : line.toString().strip();
          }
        }
        char next = block[at++];
        if (next == '\n') {
          return line.toString().strip();
        }
        require(line.append(next).length() <= longest, "shorter lines");
      }
    }
  }

  static String cve(String id) {
    require(CVE.matcher(id).matches(), "a CVE id");
    return id;
  }

  static String text(JsonNode object, String member) {
    return object.path(member).stringValue("");
  }

  static Instant time(String text) {
    return OffsetDateTime.parse(text.replaceFirst("([+-][0-9]{2})([0-9]{2})$", "$1:$2"))
        .toInstant();
  }

  /** The highest of these CVSS scores. */
  static Optional<Double> score(Stream<JsonNode> scores) {
    return scores
        .filter(JsonNode::isNumber)
        .map(JsonNode::doubleValue)
        .filter(score -> score >= 0 && score <= 10)
        .max(Comparator.naturalOrder());
  }

  static void require(boolean met, String expected) {
    if (!met) {
      throw new IllegalArgumentException("Expected " + expected);
    }
  }
}
