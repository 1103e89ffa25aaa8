package org.countersign.cli.embedded;

import java.nio.file.Files;
import java.util.Optional;
import org.countersign.core.Home;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** What runs on a home at this moment. */
public record ServerStatus(State state, @Nullable String url, @Nullable Long pid) {
  /** {@code PARTIAL}: a start or a stop is under way, or a part has died. */
  public enum State implements Named {
    RUNNING,
    PARTIAL,
    STOPPED
  }

  public static ServerStatus of(Home home) {
    Optional<ServerState> running =
        ServerState.read(home)
            .filter(state -> state.server().find().isPresent())
            // The database of `serve` is not in the home.
            .filter(_ ->
                EmbeddedPostgres.isRunning(home) || !Files.exists(EmbeddedPostgres.data(home)));
    if (running.isPresent()) {
      return new ServerStatus(State.RUNNING, running.get().url(), running.get().pid());
    }
    boolean nothing =
        Payara.processes(home).isEmpty() && EmbeddedPostgres.processes(home).isEmpty();
    return new ServerStatus(nothing ? State.STOPPED : State.PARTIAL, null, null);
  }

  /** One or two sentences for a person. */
  public String describe() {
    return switch (state) {
      case RUNNING -> "The server is running at %s, as process %d.".formatted(url, pid);
      case PARTIAL ->
          "Only a part is running. Unless a start is under way, `up` repairs that and `down` ends it.";
      case STOPPED -> "The server is not running.";
    };
  }
}
