package org.countersign.core.team;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.text.Sizes;
import org.countersign.core.text.TextFile;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A team file as a form changes it, one value at a time. Values are text as typed, lists and
 * mappings, and are judged only when the file is parsed. A path names an entry of repositories,
 * providers, connectors or bots by its name, as in {@code [bots, coder, limits, time]}.
 */
public final class TeamDocument {
  public static final String REPOSITORIES = "repositories";
  public static final String PROVIDERS = "providers";
  public static final String CONNECTORS = "connectors";
  public static final String BOTS = "bots";
  public static final String SERVICES = "services";
  public static final String NAME = "name";

  /** The value of a key that is not there. */
  public static final JsonNode ABSENT = Json.MAPPER.missingNode();

  private static final String FILE = "form";
  private static final Pattern PLACE = Pattern.compile("(?s)" + FILE + "(?::(\\d+))?: (.*)");
  private static final Pattern FURTHER_PLACE = Pattern.compile("\\n" + FILE + ":\\d+: (\\w)");
  private static final Pattern NEEDS = Pattern.compile(".* needs (\\w+)\\.");

  private final String original;
  private final ObjectNode root;

  private TeamDocument(String original, ObjectNode root) {
    this.original = original;
    this.root = root;
  }

  public static TeamDocument empty() {
    return new TeamDocument("", Json.MAPPER.createObjectNode());
  }

  /**
   * A file that was applied as this policy. Its folder is not kept, so that its relative paths give
   * way to those of the policy.
   */
  public static TeamDocument of(String text, TeamSpec policy) {
    TeamDocument document =
        new TeamDocument(text, YamlWriter.tree(TeamFile.document(text, FILE).node()).asObject());
    for (RepositorySpec repository : policy.repositories()) {
      JsonNode entry = document.get(List.of(REPOSITORIES, repository.name()));
      if (repository.isLocal() && !child(entry, "url").asString("").startsWith("/")) {
        put(entry.asObject(), "url", text(repository.url()));
      }
      anchor(entry, repository.toolchain());
    }
    policy.bots().forEach(bot -> anchor(document.get(List.of(BOTS, bot.name())), bot.toolchain()));
    return document;
  }

  public static JsonNode text(String text) {
    return Json.MAPPER.getNodeFactory().stringNode(text);
  }

  /** A mapping as somebody would type it. */
  public static String yamlOf(JsonNode mapping) {
    return mapping.isObject() && !mapping.isEmpty() ? YamlWriter.text(mapping.asObject()) : "";
  }

  /** Refuses what is not YAML, with its line after the label. */
  public static JsonNode fromYaml(String typed, String label) {
    return YamlReader.read(TextFile.normalise(typed), label).map(YamlWriter::tree).orElse(ABSENT);
  }

  public static boolean isList(String key) {
    return List.of(REPOSITORIES, PROVIDERS, CONNECTORS, BOTS).contains(key);
  }

  /** The names of a list's entries, in their order. */
  public List<String> names(String list) {
    return child(root, list).valueStream().map(TeamDocument::nameOf).toList();
  }

  /** {@link #ABSENT} if there is nothing. A bot's short forms are given in full. */
  public JsonNode get(List<String> path) {
    JsonNode node = root;
    for (int at = 0; at < path.size(); at++) {
      node = child(at == 2 && path.getFirst().equals(BOTS) ? inFull(node) : node, path.get(at));
    }
    return node.isNull() ? ABSENT : node;
  }

  /** A policy has a service only where it is used, so that it does not show these. */
  public List<Difference> servicesChangedIn(TeamDocument changed) {
    List<String> before = services();
    List<String> after = changed.services();
    return before.equals(after)
        ? List.of()
        : List.of(
            new Difference(
                List.of(SERVICES),
                before.isEmpty() ? null : Json.write(before),
                after.isEmpty() ? null : Json.write(after)));
  }

  private List<String> services() {
    return child(root, SERVICES)
        .valueStream()
        .map(service ->
            "%s = %s:%s"
                .formatted(
                    nameOf(service),
                    child(service, "host").asString(""),
                    child(service, "port").asString("")))
        .toList();
  }

  /** {@link #ABSENT} removes the value, and each mapping that this leaves empty. */
  public TeamDocument with(List<String> path, JsonNode value) {
    ObjectNode changed = root.deepCopy();
    if (path.size() < 2 || !isList(path.getFirst())) {
      put(changed, path, value);
      return new TeamDocument(original, changed);
    }
    JsonNode list = child(changed, path.getFirst());
    ArrayNode entries = list.isArray() ? list.asArray() : changed.arrayNode();
    int at = indexOf(entries, path.get(1));
    if (at < 0) {
      at = entries.size();
      entries.addObject().put(NAME, path.get(1));
    }
    if (path.size() > 2) {
      JsonNode entry = entries.get(at);
      ObjectNode whole = path.getFirst().equals(BOTS) ? inFull(entry).asObject() : entry.asObject();
      put(whole, path.subList(2, path.size()), value);
      entries.set(at, whole);
    } else if (value.isMissingNode()) {
      entries.remove(at);
    } else {
      entries.set(at, value.deepCopy());
    }
    put(changed, path.getFirst(), entries.isEmpty() ? ABSENT : entries);
    return new TeamDocument(original, changed);
  }

  /** Among equal bots, the first gets the work. */
  public TeamDocument withFirst(String list, String name) {
    ObjectNode changed = root.deepCopy();
    if (child(changed, list) instanceof ArrayNode entries && indexOf(entries, name) > 0) {
      entries.insert(0, entries.remove(indexOf(entries, name)));
    }
    return new TeamDocument(original, changed);
  }

  /** The file. What was not changed stays as it was written, wherever its layout allows that. */
  public String text() {
    return YamlSplice.of(original, root).orElseGet(() -> YamlWriter.text(root));
  }

  /**
   * Reads the whole.
   *
   * @throws Misfit with the path of the value that is refused
   */
  public TeamSpec policy() {
    return judged(text -> TeamFile.parse(text, FILE, null));
  }

  /** Like {@link #policy}, for what lies above the ceilings. */
  public void requireWithin(Ceilings above) {
    judged(text -> {
      CeilingFile.requireWithin(text, FILE, above);
      return text;
    });
  }

  /** Written anew, each value has a line of its own, so that a refusal's line names it. */
  private <T> T judged(Function<String, T> reader) {
    String text = YamlWriter.text(root);
    try {
      return reader.apply(text);
    } catch (Refusal refusal) {
      Matcher place = PLACE.matcher(refusal.reason());
      if (!place.matches()) {
        throw refusal;
      }
      List<String> path = new ArrayList<>();
      if (place.group(1) != null) {
        YamlReader.read(text, FILE)
            .ifPresent(tree -> descend(tree, Integer.parseInt(place.group(1)), path));
      }
      Matcher needs = NEEDS.matcher(place.group(2));
      if (refusal.code().equals("missing-key") && needs.matches() && !path.isEmpty()) {
        // The line is that of the mapping's first key, or of the key that holds it.
        if (get(path).isValueNode()) {
          path.removeLast();
        }
        path.add(needs.group(1));
      }
      // A flow's refusal has a line for each of its faults.
      String reason =
          FURTHER_PLACE
              .matcher(place.group(2))
              .replaceAll(next -> " " + next.group(1).toUpperCase(Locale.ROOT));
      throw new Misfit(path, new Refusal(refusal.kind(), refusal.code(), reason, refusal.remedy()));
    }
  }

  private static void descend(Yaml node, int line, List<String> path) {
    if (node instanceof Yaml.Mapping mapping) {
      for (Yaml.Entry entry : mapping.entries().reversed()) {
        if (entry.key().place().line() <= line) {
          path.add(entry.key().text().toLowerCase(Locale.ROOT));
          descend(entry.value(), line, path);
          return;
        }
      }
    } else if (node instanceof Yaml.Sequence list && path.size() == 1 && isList(path.getFirst())) {
      for (Yaml item : list.items().reversed()) {
        if (item.place().line() <= line) {
          path.add(nameOf(YamlWriter.tree(item)));
          descend(item, line, path);
          return;
        }
      }
    }
  }

  private static void anchor(JsonNode entry, List<String> toolchain) {
    if (child(entry, "toolchain").valueStream().anyMatch(one -> !one.asString().startsWith("/"))) {
      put(entry.asObject(), "toolchain", Json.MAPPER.valueToTree(toolchain));
    }
  }

  private static JsonNode inFull(JsonNode entry) {
    if (!entry.isObject()) {
      return entry;
    }
    ObjectNode bot = entry.asObject().deepCopy();
    JsonNode timeout = child(bot, "timeout");
    if (timeout.isString()) {
      put(bot, "timeout", ABSENT);
      put(bot, List.of("limits", "time"), timeout);
    }
    JsonNode fallback = child(bot, "fallback");
    if (fallback.isString()) {
      put(bot, List.of("fallback", "provider"), fallback);
    } else if (fallback.isObject()) {
      // It follows from the provider, and would be wrong at the next one.
      put(bot, List.of("fallback", "harness"), ABSENT);
    }
    JsonNode storage = child(child(bot, "sandbox"), "storage");
    if ((storage.isString() || storage.isObject()) && storage.isEmpty()) {
      put(bot, List.of("sandbox", "storage", "size"), text(Sizes.exact(KeptStorage.DEFAULT_SIZE)));
    }
    return bot;
  }

  private static void put(ObjectNode mapping, List<String> path, JsonNode value) {
    if (path.size() == 1) {
      put(mapping, path.getFirst(), value);
      return;
    }
    JsonNode below = child(mapping, path.getFirst());
    ObjectNode inner = below.isObject() ? below.asObject() : mapping.objectNode();
    put(inner, path.subList(1, path.size()), value);
    put(mapping, path.getFirst(), inner.isEmpty() ? ABSENT : inner);
  }

  private static void put(ObjectNode mapping, String key, JsonNode value) {
    if (value.isMissingNode()) {
      mapping.remove(spelling(mapping, key));
    } else {
      mapping.set(spelling(mapping, key), value.deepCopy());
    }
  }

  /** A mapping's value by its key, or a list's entry by its name, in any letter case. */
  public static JsonNode child(JsonNode node, String key) {
    return node.isArray() ? node.path(indexOf(node, key)) : node.path(spelling(node, key));
  }

  private static String spelling(JsonNode mapping, String key) {
    return mapping.propertyNames().stream().filter(key::equalsIgnoreCase).findFirst().orElse(key);
  }

  private static int indexOf(JsonNode entries, String name) {
    return IntStream.range(0, entries.size())
        .filter(at -> nameOf(entries.get(at)).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  static String nameOf(JsonNode entry) {
    JsonNode name = entry.path(spelling(entry, NAME));
    return name.isString() ? name.asString().strip() : "";
  }
}
