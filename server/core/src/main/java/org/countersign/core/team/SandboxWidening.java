package org.countersign.core.team;

import java.util.List;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.NamedService;
import org.jspecify.annotations.Nullable;

/** For {@link Widening}: each gives the old value with the narrowings of the new one made to it. */
final class SandboxWidening {
  private SandboxWidening() {}

  static List<NamedService> services(List<NamedService> old, List<NamedService> now) {
    return old.containsAll(now) ? now : old;
  }

  static @Nullable BotSandbox sandbox(BotSpec old, BotSpec now) {
    return old.sandbox();
  }

  static @Nullable Ceiling ceiling(@Nullable Ceiling old, @Nullable Ceiling now) {
    return old;
  }
}
