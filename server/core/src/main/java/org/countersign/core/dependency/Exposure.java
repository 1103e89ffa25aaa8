package org.countersign.core.dependency;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Advisory.Event;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.jspecify.annotations.Nullable;

/**
 * An advisory that holds for a dependency, by the evaluation in OSV's schema.
 *
 * @param fixed the first later version that this advisory calls fixed
 */
public record Exposure(Dependency dependency, Advisory advisory, @Nullable String fixed) {
  private static final String FIRST = "0";

  /** RustSec writes the least semantic version instead. */
  private static final List<List<Event>> ALL =
      Stream.of(FIRST, "0.0.0-0")
          .map(first -> List.of(new Event(Event.Kind.INTRODUCED, first)))
          .toList();

  /** In the order of the advisories. */
  public static List<Exposure> of(Collection<Dependency> dependencies, List<Advisory> advisories) {
    Map<PackageName, List<Dependency>> byName =
        dependencies.stream().collect(Collectors.groupingBy(Dependency::name));
    List<Exposure> found = new ArrayList<>();
    for (Advisory advisory : advisories) {
      for (Dependency dependency : byName.getOrDefault(advisory.affects(), List.of())) {
        if (dependency.pinned() ? affects(advisory, dependency.version()) : affectsAll(advisory)) {
          found.add(new Exposure(dependency, advisory, fixedAfter(advisory, dependency)));
        }
      }
    }
    return found;
  }

  private static boolean affectsAll(Advisory advisory) {
    return advisory.ranges().stream().anyMatch(range -> ALL.contains(range.events()));
  }

  private static boolean affects(Advisory advisory, String version) {
    VersionOrder order = VersionOrder.of(advisory.affects().ecosystem());
    // A local build of a Python release has its flaws.
    String released = order == VersionOrder.PEP_440 ? version.split("\\+", 2)[0] : version;
    return advisory.versions().stream()
            .anyMatch(listed -> order.reads(listed) && order.compare(listed, released) == 0)
        || advisory.ranges().stream()
            .anyMatch(range -> includes(range, orderOf(range, order, released), released));
  }

  private static VersionOrder orderOf(Advisory.Range range, VersionOrder own, String version) {
    return range.type() == Advisory.Range.Type.SEMVER && VersionOrder.SEMVER.reads(version)
        ? VersionOrder.SEMVER
        : own;
  }

  /**
   * A bound that cannot be read widens the range: it starts at the first version, or never ends.
   */
  private static boolean includes(Advisory.Range range, VersionOrder order, String version) {
    List<Event> events = range.events().stream().map(event -> padded(event, order)).toList();
    List<Event> limits = events.stream().filter(event -> event.kind() == Event.Kind.LIMIT).toList();
    if (!limits.isEmpty()
        && limits.stream()
            .allMatch(
                limit -> bounds(limit, order) && order.compare(version, limit.version()) >= 0)) {
      return false;
    }
    boolean affected =
        events.stream()
            .anyMatch(event -> event.kind() == Event.Kind.INTRODUCED && !bounds(event, order));
    List<Event> timeline =
        events.stream()
            .filter(event -> bounds(event, order))
            .sorted(Comparator.comparing(Event::version, order).thenComparingInt(Exposure::rank))
            .toList();
    for (Event event : timeline) {
      int side = order.compare(version, event.version());
      affected =
          switch (event.kind()) {
            case INTRODUCED -> affected || side >= 0;
            case FIXED -> affected && side < 0;
            case LAST_AFFECTED -> affected && side <= 0;
            case LIMIT -> affected;
          };
    }
    return affected;
  }

  /** At one version, a fix ends the earlier span, and the last affected one ends the later. */
  private static int rank(Event event) {
    return switch (event.kind()) {
      case FIXED -> 0;
      case INTRODUCED -> 1;
      case LAST_AFFECTED, LIMIT -> 2;
    };
  }

  private static boolean bounds(Event event, VersionOrder order) {
    return !event.version().equals(FIRST)
        && !event.version().contains("*")
        && order.reads(event.version());
  }

  /** Advisories write "2.1" for 2.1.0. */
  private static Event padded(Event event, VersionOrder order) {
    String version = event.version();
    if (order != VersionOrder.SEMVER
        || version.equals(FIRST)
        || !version.matches("v?\\d+(\\.\\d+)?")) {
      return event;
    }
    return new Event(event.kind(), version + (version.contains(".") ? ".0" : ".0.0"));
  }

  private static @Nullable String fixedAfter(Advisory advisory, Dependency dependency) {
    Ecosystem ecosystem = advisory.affects().ecosystem();
    VersionOrder order = VersionOrder.of(ecosystem);
    return advisory.ranges().stream()
        .flatMap(range -> range.events().stream())
        .filter(event -> event.kind() == Event.Kind.FIXED && dependency.pinned())
        .map(event -> padded(event, order).version())
        .filter(fix -> Coordinates.isVersion(ecosystem, fix))
        .filter(fix -> order.compare(fix, dependency.version()) > 0 && !affects(advisory, fix))
        .min(order)
        .map(fix -> ecosystem == Ecosystem.GO && !fix.startsWith("v") ? "v" + fix : fix)
        .orElse(null);
  }
}
