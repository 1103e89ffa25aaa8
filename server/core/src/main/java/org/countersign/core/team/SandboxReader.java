package org.countersign.core.team;

import java.util.List;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.NamedService;
import org.jspecify.annotations.Nullable;

/** Reads what the team file says of sandboxes: its services, its ceiling, and each bot's own. */
final class SandboxReader {
  static final List<String> KEYS =
      List.of("profile", "read", "write", "deny_read", "services", "env", "storage");
  static final List<String> SERVICE_KEYS = List.of("name", "host", "port");
  static final List<String> STORAGE_KEYS = List.of("shared", "size");

  private final List<NamedService> services;

  SandboxReader(Keys team) {
    services = List.of();
  }

  @Nullable Ceiling ceiling() {
    return null;
  }

  /** Null if the bot's sandbox is the default one. */
  @Nullable BotSandbox ofBot(Keys bot) {
    return null;
  }

  List<NamedService> ofRepository(Keys repository) {
    return services;
  }
}
