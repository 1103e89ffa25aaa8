package org.countersign.core.dependency;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Ecosystem;
import org.jspecify.annotations.Nullable;

/**
 * The advisories that touch somebody's repositories, the newest first.
 *
 * @param on whether threat intelligence is on; while it is off, the lists are empty
 * @param problem why the snapshots may lack advisories
 * @param omitted how many older ones are not listed
 */
public record AdvisoryList(
    boolean on,
    @Nullable String problem,
    List<Touching> advisories,
    int omitted,
    List<InventoryLine> repositories) {
  public static final AdvisoryList OFF = new AdvisoryList(false, null, List.of(), 0, List.of());

  private static final int MOST = 200;
  private static final Duration NEW = Duration.ofDays(7);

  /**
   * One advisory, and where it holds.
   *
   * @param date of its publication, or else of its first sight
   * @param recent whether that is within the last seven days
   */
  public record Touching(
      String id,
      List<String> aliases,
      String summary,
      Advisory.Severity severity,
      boolean malicious,
      boolean exploited,
      @Nullable Double epss,
      Instant date,
      boolean recent,
      List<Touched> touches) {}

  /**
   * One file that asks for an affected version.
   *
   * @param version {@code *} where nothing pins it, and the advisory holds for every version
   */
  public record Touched(
      String team,
      String repository,
      Ecosystem ecosystem,
      String name,
      String version,
      String file,
      @Nullable String fixed) {}

  /**
   * How much is known of one repository.
   *
   * @param commit none before the first reading
   * @param readAt when that was last seen to be the branch's tip
   * @param gaps the first of the unchecked, a sentence each
   * @param failure of the last reading
   */
  public record InventoryLine(
      String team,
      String repository,
      @Nullable String commit,
      @Nullable Instant readAt,
      boolean due,
      int dependencies,
      int unchecked,
      List<String> gaps,
      @Nullable String failure) {}

  /**
   * Matches each inventory against the advisories.
   *
   * @param search part of an id, an alias or a package's name, or nothing
   */
  public static AdvisoryList of(
      Map<InventoryLine, List<Dependency>> inventories,
      List<Advisory> known,
      String search,
      @Nullable String problem,
      Instant now) {
    String wanted = search.strip().toLowerCase(Locale.ROOT);
    List<Advisory> sought =
        known.stream()
            .filter(each ->
                Stream.concat(Stream.of(each.id(), each.affects().name()), each.aliases().stream())
                    .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(wanted)))
            .toList();
    Map<String, Touching> byId = new LinkedHashMap<>();
    inventories.forEach((line, dependencies) -> {
      for (Exposure exposure : Exposure.of(dependencies, sought)) {
        byId.computeIfAbsent(exposure.advisory().id(), _ -> touching(exposure.advisory(), now))
            .touches()
            .add(touched(line, exposure));
      }
    });
    List<Touching> newest =
        byId.values().stream()
            .sorted(Comparator.comparing(Touching::date).reversed().thenComparing(Touching::id))
            .limit(MOST)
            .toList();
    return new AdvisoryList(
        true, problem, newest, byId.size() - newest.size(), List.copyOf(inventories.keySet()));
  }

  private static Touching touching(Advisory advisory, Instant now) {
    Instant date = Objects.requireNonNullElse(advisory.published(), advisory.firstSeen());
    return new Touching(
        advisory.id(),
        advisory.aliases(),
        advisory.summary(),
        advisory.severity(),
        advisory.malicious(),
        advisory.exploited(),
        advisory.epss(),
        date,
        date.plus(NEW).isAfter(now),
        new ArrayList<>());
  }

  private static Touched touched(InventoryLine line, Exposure exposure) {
    Dependency dependency = exposure.dependency();
    return new Touched(
        line.team(),
        line.repository(),
        dependency.name().ecosystem(),
        dependency.name().name(),
        dependency.version(),
        dependency.shownFile(),
        exposure.fixed());
  }
}
