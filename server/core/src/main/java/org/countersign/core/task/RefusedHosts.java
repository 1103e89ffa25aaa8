package org.countersign.core.task;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.egress.HostPattern;

/** Finds the hosts for which a task could request access. */
public final class RefusedHosts {
  private static final int MOST = 50;

  private RefusedHosts() {}

  /**
   * As {@code host:port}. Not setup's, whose result serves other tasks too, nor those reached
   * since.
   */
  public static List<String> of(List<RunView> runs) {
    Set<String> refused = new LinkedHashSet<>();
    for (RunView run : runs) {
      for (RunView.Host host : run.hosts()) {
        if (host.allowed()) {
          refused.remove(host.host());
        } else if (run.kind() != RunView.Kind.SETUP && isOneHost(host.host())) {
          refused.add(host.host());
        }
      }
    }
    return refused.stream().limit(MOST).toList();
  }

  // A bot chose the name, and it may have been masked since.
  private static boolean isOneHost(String name) {
    try {
      return HostPattern.parse(name).toString().equals(name) && !name.contains("*");
    } catch (Refusal unreadable) {
      return false;
    }
  }
}
