package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Rules;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** What a team file says. Its JSON is stored, and digested as the team's policy. */
public record TeamSpec(
    String name,
    List<RepositorySpec> repositories,
    List<ProviderSpec> providers,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ConnectorSpec> connectors,
    List<BotSpec> bots,
    Budget budget,
    Rules authority,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Ceiling ceiling,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> network,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, DataClass> hostClasses,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reviewOnOtherProvider,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer parallelRuns,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> rules,
    @JsonUnwrapped OwnMethod method,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> deniedCommands,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Autonomy autonomy) {
  public TeamSpec {
    repositories = List.copyOf(repositories);
    providers = List.copyOf(providers);
    connectors = connectors == null ? List.of() : List.copyOf(connectors);
    bots = List.copyOf(bots);
    network = network == null ? List.of() : List.copyOf(network);
    method = method == null ? OwnMethod.NONE : method;
    rules = rules == null ? List.of() : List.copyOf(rules);
    deniedCommands = deniedCommands == null ? List.of() : List.copyOf(deniedCommands);
    // Absent for the default, so that a policy keeps its digest.
    autonomy = autonomy == Autonomy.ASK ? null : autonomy;
    // Sorted, because the JSON is digested.
    hostClasses =
        hostClasses == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(hostClasses));
  }

  public TeamSpec(
      String name,
      List<RepositorySpec> repositories,
      List<ProviderSpec> providers,
      List<BotSpec> bots,
      Budget budget,
      Rules authority) {
    this(
        name,
        repositories,
        providers,
        List.of(),
        bots,
        budget,
        authority,
        null,
        List.of(),
        Map.of(),
        false,
        null,
        List.of(),
        OwnMethod.NONE,
        List.of(),
        null);
  }

  /** The repository of this name, or without a name the team's only one. */
  public RepositorySpec repository(@Nullable String name) {
    if (name != null) {
      return find("repository", repositories, RepositorySpec::name, name);
    }
    if (repositories.size() == 1) {
      return repositories.getFirst();
    }
    throw Refusal.badInput(
        "repository-not-named",
        "Team %s has several repositories: %s."
            .formatted(
                this.name,
                repositories.stream().map(RepositorySpec::name).collect(Collectors.joining(", "))),
        "Name one. In a brief, add a line \"Repository: NAME\".");
  }

  public TeamSpec withOnly(RepositorySpec repository) {
    return new TeamSpec(
        name,
        List.of(repository),
        providers,
        connectors,
        bots,
        budget,
        authority,
        ceiling,
        network,
        hostClasses,
        reviewOnOtherProvider,
        parallelRuns,
        rules,
        method,
        deniedCommands,
        autonomy);
  }

  /** In another team's repository, that team says which hosts may receive its data. */
  public TeamSpec withHostClassesOf(TeamSpec owner) {
    return new TeamSpec(
        name,
        repositories,
        providers,
        connectors,
        bots,
        budget,
        authority,
        ceiling,
        network,
        owner.hostClasses,
        reviewOnOtherProvider,
        parallelRuns,
        rules,
        method,
        deniedCommands,
        autonomy);
  }

  public ProviderSpec provider(String name) {
    return find("provider", providers, ProviderSpec::name, name);
  }

  public ConnectorSpec connector(String name) {
    return find("connector", connectors, ConnectorSpec::name, name);
  }

  public BotSpec bot(String name) {
    return find("bot", bots, BotSpec::name, name);
  }

  /** In the order of the team file. */
  public List<BotSpec> botsWith(Role role) {
    return bots.stream().filter(bot -> bot.role() == role).toList();
  }

  /** The names of the secrets that hold the keys of providers and connectors, sorted. */
  public Set<String> providerSecrets() {
    return providerSecrets(providers, connectors);
  }

  static Set<String> providerSecrets(List<ProviderSpec> providers, List<ConnectorSpec> connectors) {
    return sorted(
        Stream.concat(
            providers.stream().flatMap(provider -> Stream.ofNullable(provider.keySecret())),
            connectors.stream().flatMap(connector -> Stream.ofNullable(connector.keySecret()))));
  }

  /** The names of the secrets that hold git credentials, sorted. */
  public Set<String> gitSecrets() {
    return sorted(repositories.stream().flatMap(each -> each.secrets().stream()));
  }

  /** One line for each value that was added (+), removed (-) or changed (~). */
  public static List<String> differences(@Nullable TeamSpec old, TeamSpec now) {
    return Differences.between(old, now);
  }

  private <T> T find(String kind, List<T> all, Function<T, String> nameOf, String wanted) {
    for (T each : all) {
      if (nameOf.apply(each).equalsIgnoreCase(wanted)) {
        return each;
      }
    }
    throw Refusal.badInput(
        "unknown-" + kind,
        "Team %s has no %s %s.".formatted(name, kind, Printable.quoted(wanted)),
        all.isEmpty()
            ? "Add it to the team file, and apply that."
            : Spelling.advice(wanted, all.stream().map(nameOf).toList()));
  }

  private static Set<String> sorted(Stream<String> names) {
    return Collections.unmodifiableSet(new TreeSet<>(names.toList()));
  }
}
