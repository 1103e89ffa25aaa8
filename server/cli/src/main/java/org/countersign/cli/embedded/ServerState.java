package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The home's {@code server.json}, written once the server answers.
 *
 * @param foreground the command that stays to watch the server, unless it is detached
 */
record ServerState(String url, long pid, String started, @Nullable ProcessIdentity foreground) {
  static Optional<ServerState> read(Home home) {
    try {
      return Optional.ofNullable(Json.read(HomeFiles.textOrEmpty(file(home)), ServerState.class));
    } catch (JacksonException absentOrDamaged) {
      return Optional.empty();
    }
  }

  static void delete(Home home) throws IOException {
    Files.deleteIfExists(file(home));
  }

  void write(Home home) throws IOException {
    HomeFiles.replace(file(home), Json.write(this) + "\n");
  }

  ProcessIdentity server() {
    return new ProcessIdentity(pid, started);
  }

  ServerState watchedBy(ProcessIdentity command) {
    return new ServerState(url, pid, started, command);
  }

  /** Whether its foreground command was killed, and so could not stop it. */
  boolean isAbandoned() {
    return foreground != null && foreground.find().isEmpty();
  }

  private static Path file(Home home) {
    return home.root().resolve("server.json");
  }
}
