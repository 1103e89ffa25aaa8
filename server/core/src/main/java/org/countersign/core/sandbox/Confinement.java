package org.countersign.core.sandbox;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run's effective sandbox: what was asked for, less what a ceiling withholds.
 *
 * @param network the hosts that it may reach besides its provider
 * @param withheld a sentence for each thing that was asked for and not given
 */
public record Confinement(
    Profile profile,
    PathView paths,
    List<String> network,
    List<NamedService> services,
    boolean webSearch,
    SortedMap<String, String> env,
    @Nullable KeptStorage storage,
    List<String> withheld) {
  public Confinement {
    network = List.copyOf(network);
    services = List.copyOf(services);
    env = Collections.unmodifiableSortedMap(new TreeMap<>(env));
    withheld = List.copyOf(withheld);
  }
}
