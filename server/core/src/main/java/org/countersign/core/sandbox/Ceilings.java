package org.countersign.core.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.egress.HostPattern;
import org.jspecify.annotations.Nullable;

/** The ceilings over a run, from the organisation's down. Each can only take away. */
public record Ceilings(List<Level> levels) {
  public static final Ceilings NONE = new Ceilings(List.of());

  /** Who sets a ceiling. */
  public enum Owner implements Named {
    ORGANISATION,
    TEAM,
    GRANTING_TEAM,
    TASK,
    STEP,
    ROLE;

    String ceiling() {
      return "the %s's ceiling".formatted(name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
  }

  /** One ceiling, and whose it is. */
  public record Level(Owner owner, Ceiling ceiling) {}

  public Ceilings {
    levels = levels.stream().distinct().toList();
  }

  public Ceilings and(Owner owner, @Nullable Ceiling ceiling) {
    return ceiling == null
        ? this
        : new Ceilings(
            Stream.concat(levels.stream(), Stream.of(new Level(owner, ceiling))).toList());
  }

  /** What a bot sees and may change. */
  public PathView paths(BotSandbox asked) {
    PathView paths = PathView.WHOLE.within(asked.readable(), asked.write(), asked.denied());
    for (Level level : levels) {
      Ceiling ceiling = level.ceiling();
      paths = paths.within(ceiling.read(), ceiling.write(), ceiling.denyRead());
    }
    return paths;
  }

  /** The sandbox of a bot, which asks for all these hosts, from whichever list. */
  public Confinement ofBot(BotSandbox asked, List<String> hosts, boolean webSearch) {
    PathView paths = paths(asked);
    String exclusive =
        asked.profile() == Profile.EXCLUSIVE
            ? "the profile exclusive"
            : first(ceiling -> ceiling.profile() == Profile.EXCLUSIVE)
                .map(by -> "the profile exclusive, which %s demands".formatted(by))
                .orElse(null);
    if (exclusive != null && paths.read().isEmpty()) {
      throw Refusal.refused(
          "paths-not-named",
          "Under %s, a bot sees only the paths that are named, and none is.".formatted(exclusive),
          "List them under read, in the bot's sandbox or in a ceiling.");
    }
    Sieve sieve = new Sieve(this, exclusive);
    return new Confinement(
        exclusive == null ? Profile.CONFINED : Profile.EXCLUSIVE,
        paths,
        sieve.hosts(hosts),
        sieve.services(asked.services()),
        webSearch
            && sieve.passes("Web search", ceiling -> !Boolean.FALSE.equals(ceiling.webSearch())),
        asked.env(),
        sieve.storage(asked.storage()),
        sieve.withheld);
  }

  /**
   * The sandbox of setup or gate, which see the whole commit. Neither a task nor the holder of a
   * grant has a say in it, as they must not alter their judge.
   */
  public Confinement ofCommand(List<String> hosts, List<NamedService> services) {
    boolean granted = levels.stream().anyMatch(level -> level.owner() == Owner.GRANTING_TEAM);
    Set<Owner> owners = Set.of(Owner.ORGANISATION, granted ? Owner.GRANTING_TEAM : Owner.TEAM);
    Ceilings above =
        new Ceilings(levels.stream().filter(level -> owners.contains(level.owner())).toList());
    Sieve sieve = new Sieve(above, null);
    return new Confinement(
        Profile.CONFINED,
        PathView.WHOLE,
        sieve.hosts(hosts),
        sieve.services(services),
        false,
        new TreeMap<>(),
        null,
        sieve.withheld);
  }

  /** The first ceiling that keeps a run from this host. */
  public Optional<String> withholding(String host) {
    return first(ceiling -> !ceiling.admitsHost(host));
  }

  private Optional<String> first(Predicate<Ceiling> test) {
    return levels.stream()
        .filter(level -> test.test(level.ceiling()))
        .findFirst()
        .map(level -> level.owner().ceiling());
  }

  /** Lets through what every ceiling admits, and notes the rest. */
  private static final class Sieve {
    private final Ceilings ceilings;
    private final @Nullable String exclusive;
    private final List<String> withheld = new ArrayList<>();

    Sieve(Ceilings ceilings, @Nullable String exclusive) {
      this.ceilings = ceilings;
      this.exclusive = exclusive;
    }

    List<String> hosts(List<String> asked) {
      List<String> hosts = asked;
      // A wildcard keeps those of its hosts that a ceiling names.
      for (Level level : ceilings.levels) {
        List<String> most = level.ceiling().network();
        if (most != null) {
          hosts = hosts.stream().flatMap(host -> HostPattern.within(host, most).stream()).toList();
        }
      }
      List<String> given = exclusive == null ? hosts.stream().distinct().toList() : List.of();
      asked.stream()
          .distinct()
          .forEach(host -> passes("The host " + host, ceiling -> ceiling.admitsHost(host)));
      return given;
    }

    List<NamedService> services(List<NamedService> asked) {
      return asked.stream()
          .filter(service ->
              passes("The service " + service.name(), ceiling -> ceiling.admits(service)))
          .toList();
    }

    @Nullable KeptStorage storage(@Nullable KeptStorage asked) {
      if (asked == null
          || !passes("Kept storage", ceiling -> !Objects.equals(ceiling.storage(), 0L))) {
        return null;
      }
      return new KeptStorage(
          asked.shared(),
          ceilings.levels.stream()
              .flatMap(level -> Stream.ofNullable(level.ceiling().storage()))
              .reduce(asked.size(), Math::min));
    }

    boolean passes(String what, Predicate<Ceiling> admits) {
      Optional<String> by =
          ceilings.first(admits.negate()).or(() -> Optional.ofNullable(exclusive));
      by.ifPresent(cause -> withheld.add("%s is withheld by %s.".formatted(what, cause)));
      return by.isEmpty();
    }
  }
}
