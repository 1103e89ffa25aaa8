package org.countersign.core.team;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.countersign.core.connector.Definitions;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;

/** Reads one entry of connectors, and what a bot names of them. */
final class ConnectorReader {
  static final List<String> KEYS =
      List.of("name", "url", "key_secret", "key_header", "receives", "pins", "command", "reads");

  /** It becomes part of a variable's name, and of each tool's as a model sees it. */
  private static final Pattern NAME = Pattern.compile("(?=.{1,24}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");

  private static final Pattern HEADER =
      Pattern.compile(
          "(?i)(?!(host|accept|connection|transfer-encoding|upgrade|te|(content|proxy|mcp)-.*)$)[a-z][a-z0-9-]{0,63}");
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

  private ConnectorReader() {}

  static ConnectorSpec read(Value entry) {
    Keys keys = new Keys(entry, "a connector", KEYS);
    Value name = keys.required("name");
    if (!NAME.matcher(name.text()).matches()) {
      throw name.refusal(
          "bad-name",
          "cannot be " + Printable.quoted(name.text()),
          "Use up to 24 lower-case letters and digits, with - between them, and start with a letter.");
    }
    if (keys.find("command").isPresent()) {
      for (String key : List.of("url", "key_secret", "key_header", "receives", "pins")) {
        refuse(
            keys,
            key,
            "is not for a connector that runs in the sandbox",
            "Remove it, or remove command.");
      }
    } else if (keys.find("url").isEmpty()) {
      throw keys.missing("url", "Give it a url, or a command that runs in the sandbox.");
    } else {
      refuse(
          keys,
          "reads",
          "is not for a remote connector",
          "Pin each tool under pins. `countersign connector tools` prints the digests.");
    }
    if (keys.find("key_header").isPresent() && keys.find("key_secret").isEmpty()) {
      throw keys.missing("key_secret", "Name the secret that goes into key_header.");
    }
    return new ConnectorSpec(
        name.text(),
        keys.optional("url", Addresses::endpoint),
        keys.optional("key_secret", Names::secret),
        keys.optional("key_header", ConnectorReader::header),
        keys.mentioned("receives").map(value -> value.oneOf(DataClass.class)).orElse(null),
        keys.find("pins").map(ConnectorReader::pins).orElse(Map.of()),
        keys.find("command").map(BotReader::command).orElse(List.of()),
        keys.list("reads", value -> tool(value, value.text())));
  }

  /** An entry of a bot's connectors: a connector's name, or that, a dot and one of its tools. */
  static String given(Value value, List<ConnectorSpec> connectors, Role role) {
    if (role == Role.LEAD) {
      throw value.bad("is not for the lead, whose only tools are the server's", "Remove it.");
    }
    String[] parts = value.text().split("\\.", 2);
    ConnectorSpec connector =
        connectors.stream()
            .filter(each -> each.name().equals(parts[0]))
            .findFirst()
            .orElseThrow(() ->
                value.refusal(
                    "unknown-connector",
                    Printable.quoted(parts[0]) + " is not among the team's connectors",
                    connectors.isEmpty()
                        ? "Add it under connectors."
                        : Spelling.advice(
                            parts[0], connectors.stream().map(ConnectorSpec::name).toList())));
    if (parts.length == 2) {
      String tool = tool(value, parts[1]);
      if (role.judges()
          && !connector.pins().containsKey(tool)
          && !connector.reads().contains(tool)) {
        throw value.bad(
            "has %s, which may act, and a bot that judges gets only tools that read"
                .formatted(value.text()),
            "Remove it, or say under the connector that it only reads.");
      }
    }
    return value.text();
  }

  private static void refuse(Keys keys, String key, String fault, String remedy) {
    keys.find(key)
        .ifPresent(value -> {
          throw value.bad(fault, remedy);
        });
  }

  private static String header(Value value) {
    if (!HEADER.matcher(value.text()).matches()) {
      throw value.bad(
          "is no header that can carry a key", "Give its name alone, such as X-Api-Key.");
    }
    return value.text();
  }

  private static Map<String, String> pins(Value value) {
    Map<String, String> pins = new HashMap<>();
    for (Yaml.Entry entry : value.mapping().entries()) {
      String tool = tool(new Value("pins", entry.key().place(), entry.key()), entry.key().text());
      Value digest = new Value(tool, entry.key().place(), entry.value());
      if (!DIGEST.matcher(digest.text()).matches()) {
        throw digest.bad(
            "needs the digest of its definition",
            "Give all its 64 characters, as `countersign connector tools` prints them.");
      }
      pins.put(tool, digest.text());
    }
    return pins;
  }

  private static String tool(Value value, String name) {
    if (!Definitions.NAME.matcher(name).matches()) {
      throw value.refusal(
          "bad-name",
          "cannot have the tool " + Printable.quoted(name),
          "Spell it as the connector does. A connector's name alone stands for all its tools.");
    }
    return name;
  }
}
