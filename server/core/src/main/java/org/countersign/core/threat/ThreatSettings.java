package org.countersign.core.threat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Named;

/**
 * What an organisation's admins have set.
 *
 * @param without feeds that are left out; an essential one cannot be
 * @param mirrors an address for each name that is not to be fetched from its own
 * @param trustedKeys verifier keys whose bundles may be imported
 */
public record ThreatSettings(
    Mode mode, List<Feed> without, Map<String, String> mirrors, List<String> trustedKeys) {
  public static final ThreatSettings OFF =
      new ThreatSettings(Mode.OFF, List.of(), Map.of(), List.of());

  /** Where snapshots come from. Only {@code FETCH} lets the server call a feed. */
  public enum Mode implements Named {
    OFF,
    FETCH,
    BUNDLES
  }

  public ThreatSettings {
    without = without.stream().distinct().sorted().toList();
    mirrors = Collections.unmodifiableMap(new TreeMap<>(mirrors));
    trustedKeys = trustedKeys.stream().distinct().toList();
  }

  public List<Feed> feeds() {
    return Stream.of(Feed.values()).filter(feed -> !without.contains(feed)).toList();
  }

  public String addressOf(Source source) {
    return mirrors.getOrDefault(source.word(), source.address());
  }
}
