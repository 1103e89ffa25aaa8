package org.countersign.core.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Sha256;

/** The commands that a CLI has started, and not seen to their end. */
final class BackgroundWork {
  private static final int MOST = 100;

  private final Map<String, String> open = new LinkedHashMap<>();

  void started(String id, String command) {
    if (open.size() < MOST) {
      open.put(Sha256.hex(id), BotText.line(command, 200));
    }
  }

  void ended(String id) {
    open.remove(Sha256.hex(id));
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Once the CLI has exited: its word that all is done cannot be taken, with a command cut off. */
  Optional<String> lost(String cli) {
    return open.values().stream()
        .findFirst()
        .map(command ->
            "%s ended while a command was still running, so that work is lost: %s"
                .formatted(cli, command));
  }
}
