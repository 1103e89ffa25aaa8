package org.countersign.core.team;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.countersign.core.authority.Rules;
import org.countersign.core.guard.DeniedCommand;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Reads a team file. */
public final class TeamFile {
  /** The largest team file, in bytes of UTF-8. */
  public static final int MAX_BYTES = 256 * 1024;

  static final List<String> KEYS =
      List.of(
          "name",
          "repositories",
          "providers",
          "connectors",
          "bots",
          "budget",
          "authority",
          "services",
          "ceiling",
          "network",
          "host_classes",
          "review_on_other_provider",
          "parallel_runs",
          "autonomy",
          "rules",
          "classes",
          "flows",
          "pack",
          "sensitive_paths",
          "trust_level",
          "denied_commands",
          "protected_paths");
  static final List<String> AUTHORITY_KEYS = List.of("four_eyes", "signatures", "open_relaxations");
  static final List<String> BUDGET_KEYS = List.of("per_run", "per_task", "per_day", "per_month");
  static final List<String> CAP_KEYS = List.of("tokens", "cost");

  private TeamFile() {}

  /**
   * Refuses a faulty file as bad input, naming the file and the line.
   *
   * @param directory the absolute folder that relative paths start from; without it they are
   *     refused
   */
  public static TeamSpec parse(String text, String fileName, @Nullable Path directory) {
    Keys keys = new Keys(document(TextFile.normalise(text), fileName), "a team", KEYS);
    Addresses addresses = new Addresses(directory);
    String name = Names.team(keys.required("name"));
    SandboxReader sandboxes = new SandboxReader(keys);
    List<ProviderSpec> providers =
        members(keys, "providers", ProviderReader::read, ProviderSpec::name);
    List<ConnectorSpec> connectors =
        members(keys, "connectors", ConnectorReader::read, ConnectorSpec::name);
    Set<String> providerSecrets = TeamSpec.providerSecrets(providers, connectors);
    List<RepositorySpec> repositories =
        members(
            keys,
            "repositories",
            entry ->
                RepositoryReader.read(
                    entry, addresses, providerSecrets, sandboxes, new WatchReader(keys)),
            RepositorySpec::name);
    if (repositories.isEmpty()) {
      throw keys.missing("repositories", "List at least one repository, with name, url and gate.");
    }
    Budget budget = keys.find("budget").map(TeamFile::budget).orElse(Budget.NONE);
    List<BotSpec> bots =
        members(
            keys,
            "bots",
            new BotReader(addresses, providers, connectors, budget, sandboxes)::read,
            BotSpec::name);
    return new TeamSpec(
        name,
        repositories,
        providers,
        connectors,
        bots,
        budget,
        keys.find("authority").map(TeamFile::rules).orElse(Rules.DEFAULT),
        sandboxes.ceiling(),
        keys.list("network", Addresses::host),
        keys.find("host_classes").map(TeamFile::hostClasses).orElse(Map.of()),
        keys.mentioned("review_on_other_provider").map(Value::yesOrNo).orElse(false),
        keys.mentioned("parallel_runs").map(Quantities::count).orElse(null),
        TeamRules.read(keys),
        MethodReader.read(keys),
        keys.list("denied_commands", value -> value.parsed(DeniedCommand::checked)),
        keys.mentioned("autonomy").map(value -> value.oneOf(Autonomy.class)).orElse(null));
  }

  private static Map<String, DataClass> hostClasses(Value value) {
    Map<String, DataClass> classes = new HashMap<>();
    for (Yaml.Entry entry : value.mapping().entries()) {
      String host = Addresses.host(new Value("a host", entry.key().place(), entry.key()));
      classes.put(host, new Value(host, entry.key().place(), entry.value()).oneOf(DataClass.class));
    }
    return classes;
  }

  // A key that was left empty is refused: taken as absent, it could lift a rule.
  private static Rules rules(Value value) {
    Keys keys = new Keys(value, "authority", AUTHORITY_KEYS);
    return new Rules(
        keys.mentioned("four_eyes").map(Value::yesOrNo).orElse(Rules.DEFAULT.fourEyes()),
        keys.mentioned("signatures")
            .map(each -> each.oneOf(Rules.Signatures.class))
            .orElse(Rules.DEFAULT.signatures()),
        keys.mentioned("open_relaxations")
            .map(Quantities::count)
            .orElse(Rules.DEFAULT.openRelaxations()));
  }

  static Value document(String text, String fileName) {
    Place file = new Place(fileName, 0);
    if (TextFile.exceeds(text, MAX_BYTES)) {
      throw file.refusal(
          "team-file-too-large",
          "the team file is larger than %d KiB.".formatted(MAX_BYTES / 1024),
          "Move long scripts into the repository.");
    }
    Yaml root =
        YamlReader.read(text, fileName)
            .orElseThrow(() ->
                file.refusal(
                    "missing-key",
                    "the team file is empty.",
                    "Run \"countersign init\" in a repository to get one."));
    return new Value("a team file", root.place(), root);
  }

  static <T> List<T> members(
      Keys keys, String key, Function<Value, T> reader, Function<T, String> nameOf) {
    Map<String, Place> seen = new HashMap<>();
    return keys.list(
        key,
        entry -> {
          T member = reader.apply(new Value("an entry of " + key, entry.place(), entry.node()));
          String name = nameOf.apply(member);
          Place earlier = seen.put(name.toLowerCase(Locale.ROOT), entry.place());
          if (earlier != null) {
            throw entry.refusal(
                "duplicate-name",
                "has the name %s twice, first in line %d".formatted(name, earlier.line()),
                "Give each its own name.");
          }
          return member;
        });
  }

  static Budget budget(Value value) {
    Keys keys = new Keys(value, "the budget", BUDGET_KEYS);
    return new Budget(
        cap(keys, "per_run"), cap(keys, "per_task"), cap(keys, "per_day"), cap(keys, "per_month"));
  }

  // A cap that was left empty is refused: taken as absent, it would lift the limit.
  private static @Nullable Cap cap(Keys budget, String key) {
    Value value = budget.mentioned(key).orElse(null);
    if (value == null) {
      return null;
    }
    if (!(value.node() instanceof Yaml.Mapping mapping) || mapping.entries().isEmpty()) {
      throw value.refusal(
          "wrong-type", "needs tokens or cost", "Write {tokens: 2000000} or {cost: 5}.");
    }
    Keys keys = new Keys(value, key, CAP_KEYS);
    return new Cap(
        keys.mentioned("tokens").map(Quantities::tokens).orElse(null),
        keys.mentioned("cost").map(Quantities::money).orElse(null));
  }
}
