package org.countersign.core.team;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.egress.Target;
import org.countersign.core.sandbox.Confinement;
import org.jspecify.annotations.Nullable;

/** The highest data class that each host may receive, by the team file's {@code host_classes}. */
public record Receivers(Map<String, DataClass> byHost) {
  private record Rule(HostPattern hosts, DataClass most) {}

  /** The sandbox without whatever may not receive work of this class. */
  public Confinement narrow(Confinement sandbox, DataClass work) {
    List<String> withheld = new ArrayList<>(sandbox.withheld());
    BiPredicate<String, DataClass> passes =
        (what, most) -> {
          if (work.isAbove(most)) {
            withheld.add(
                "%s is withheld: it may receive %s data at most, and this work is %s."
                    .formatted(what, most.word(), work.word()));
          }
          return !work.isAbove(most);
        };
    return new Confinement(
        sandbox.profile(),
        sandbox.paths(),
        sandbox.network().stream()
            .filter(host -> passes.test("The host " + host, of(host)))
            .toList(),
        sandbox.services().stream()
            .filter(service -> passes.test("The service " + service.name(), of(service.address())))
            .toList(),
        // Its queries go on to parties that the team file cannot name.
        sandbox.webSearch() && passes.test("Web search", DataClass.INTERNAL),
        sandbox.env(),
        sandbox.storage(),
        withheld);
  }

  /** The narrowest rule that covers the entry decides, unless one for a part of it is lower. */
  public DataClass of(String entry) {
    HostPattern asked = HostPattern.parse(entry);
    List<Rule> rules =
        byHost.entrySet().stream()
            .map(rule -> new Rule(HostPattern.parse(rule.getKey()), rule.getValue()))
            .toList();
    List<Rule> covering = rules.stream().filter(rule -> within(asked, rule.hosts())).toList();
    Stream<DataClass> narrowest =
        covering.isEmpty()
            ? Stream.of(DataClass.orDefault(null))
            : covering.stream()
                .filter(rule ->
                    covering.stream()
                        .noneMatch(other ->
                            within(other.hosts(), rule.hosts())
                                && !within(rule.hosts(), other.hosts())))
                .map(Rule::most);
    Stream<DataClass> parts =
        rules.stream()
            .filter(rule -> !covering.contains(rule) && rule.hosts().overlaps(asked))
            .map(Rule::most);
    return Stream.concat(narrowest, parts).min(Comparator.naturalOrder()).orElseThrow();
  }

  /** Where both the connector and a rule for its host name a class, the lower one holds. */
  DataClass of(Target host, @Nullable DataClass stated) {
    DataClass ruled = of(host.toString());
    boolean covered =
        byHost.keySet().stream().anyMatch(rule -> HostPattern.parse(rule).matches(host));
    return stated == null || (covered && stated.isAbove(ruled)) ? ruled : stated;
  }

  private static boolean within(HostPattern part, HostPattern whole) {
    return part.isWithin(List.of(whole));
  }
}
