package org.countersign.core.team;

import java.util.List;

/** A gate command for the changes to some paths. */
public record PathGate(List<String> paths, String command) {
  public PathGate {
    paths = List.copyOf(paths);
  }
}
