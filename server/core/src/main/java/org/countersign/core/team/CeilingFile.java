package org.countersign.core.team;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.countersign.core.Json;
import org.countersign.core.brief.Glob;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Profile;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a ceiling: from YAML, or from the lines of a brief or a form. */
public final class CeilingFile {
  public static final List<String> KEYS =
      List.of(
          "profile", "network", "services", "web_search", "read", "write", "deny_read", "storage");

  private static final Set<String> SINGLE = Set.of("profile", "web_search", "storage");
  private static final int MOST_ENTRIES = 200;

  /** One key with its entries, as typed. */
  public record Bound(Place place, String key, List<String> entries) {}

  private CeilingFile() {}

  /** An organisation's ceiling, from a file with the keys of a team file's {@code ceiling}. */
  public static Ceiling parse(String text, String fileName) {
    String normalised = TextFile.normalise(text);
    Place file = new Place(fileName, 0);
    if (TextFile.exceeds(normalised, TeamFile.MAX_BYTES)) {
      throw file.refusal("file-too-large", "the ceiling is larger than 256 KiB.", "Shorten it.");
    }
    Yaml root =
        YamlReader.read(normalised, fileName)
            .orElseThrow(() ->
                file.refusal(
                    "missing-key",
                    "the file is empty.",
                    "To remove the ceiling, run `countersign ceiling remove`."));
    return read(new Value("a ceiling", root.place(), root), CeilingFile::address);
  }

  /** Refuses, with the line, what a valid team file asks for above the ceilings. */
  public static void requireWithin(String teamFile, String fileName, Ceilings above) {
    Keys team =
        new Keys(
            TeamFile.document(TextFile.normalise(teamFile), fileName), "a team", TeamFile.KEYS);
    SandboxReader reader = new SandboxReader(team, above);
    team.list("repositories", entry -> new Keys(entry, "a repository", RepositoryReader.KEYS))
        .forEach(reader::ofRepository);
    team.list("bots", entry -> new Keys(entry, "a bot", BotReader.KEYS)).forEach(reader::ofBot);
  }

  /** A task's ceiling, whose services may be names. */
  public static Ceiling ofTask(Place place, List<Bound> bounds) {
    return ofStep(mapping(place, bounds));
  }

  /** The ceiling of a flow's step, whose services may be names. */
  public static Ceiling ofStep(Value bounds) {
    return read(
        bounds, value -> Ceiling.isAddress(value.text()) ? address(value) : Names.member(value));
  }

  /** An organisation's ceiling, from the entries of each key. */
  public static Ceiling ofOrganisation(Map<String, List<String>> entries) {
    Place place = new Place("The organisation's ceiling", 0);
    return read(
        mapping(
            place,
            entries.entrySet().stream()
                .map(key -> new Bound(place, key.getKey(), key.getValue()))
                .toList()),
        CeilingFile::address);
  }

  /** The keys that the ceiling sets, each with its entries as a person types them. */
  public static Map<String, List<String>> entries(Ceiling ceiling) {
    Map<String, List<String>> entries = new LinkedHashMap<>();
    Json.MAPPER
        .valueToTree(ceiling)
        .forEachEntry((key, value) ->
            entries.put(
                key,
                value.isArray()
                    ? value.valueStream().map(JsonNode::asString).toList()
                    : List.of(
                        value.isNumber() && value.asLong() >= 0
                            ? Sizes.exact(value.asLong())
                            : value.asString())));
    return entries;
  }

  /** As {@link #parse} reads them. */
  public static List<String> lines(Ceiling ceiling) {
    return entries(ceiling).entrySet().stream()
        .map(bound ->
            bound.getKey()
                + ": "
                + (SINGLE.contains(bound.getKey())
                    ? bound.getValue().getFirst()
                    : Json.write(bound.getValue())))
        .toList();
  }

  // A key that was left empty is refused: taken as absent, it would lift a bound.
  static Ceiling read(Value value, Function<Value, String> service) {
    Keys keys = new Keys(value, "a ceiling", KEYS);
    return new Ceiling(
        keys.mentioned("profile").map(each -> each.oneOf(Profile.class)).orElse(null),
        keys.mentioned("network").map(each -> list(each, Addresses::host)).orElse(null),
        keys.mentioned("services").map(each -> list(each, service)).orElse(null),
        keys.mentioned("web_search").map(Value::yesOrNo).orElse(null),
        globs(keys, "read"),
        globs(keys, "write"),
        globs(keys, "deny_read"),
        keys.mentioned("storage")
            .map(each -> each.text().equalsIgnoreCase("none") ? 0 : Quantities.size(each))
            .orElse(null));
  }

  static @Nullable PathRules globs(Keys keys, String key) {
    return keys.mentioned(key)
        .map(value -> PathRules.of(list(value, each -> each.parsed(Glob::parse).pattern())))
        .orElse(null);
  }

  static String address(Value value) {
    if (!value.text().matches(".*:\\d++")) {
      throw value.bad(
          "needs host:port here, not " + Printable.quoted(value.text()),
          "Write it as in db.example.org:5432. Each team has its own names for services.");
    }
    return Addresses.host(value);
  }

  private static List<String> list(Value value, Function<Value, String> reader) {
    if (value.items().size() > MOST_ENTRIES) {
      throw value.bad(
          "has more than %d entries".formatted(MOST_ENTRIES), "Cover them with fewer patterns.");
    }
    return value.items().stream().map(reader).distinct().toList();
  }

  private static Value mapping(Place place, List<Bound> bounds) {
    List<Yaml.Entry> entries = new ArrayList<>();
    for (Bound bound : bounds) {
      Function<String, Yaml> scalar = text -> new Yaml.Scalar(bound.place(), text, false);
      entries.add(
          new Yaml.Entry(
              new Yaml.Scalar(bound.place(), bound.key(), false),
              SINGLE.contains(bound.key())
                  ? scalar.apply(
                      bound.entries().isEmpty() ? "none" : String.join(", ", bound.entries()))
                  : new Yaml.Sequence(
                      bound.place(), bound.entries().stream().map(scalar).toList())));
    }
    return new Value("a ceiling", place, new Yaml.Mapping(place, entries));
  }
}
