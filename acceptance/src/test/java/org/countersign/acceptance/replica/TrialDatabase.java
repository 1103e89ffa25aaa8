package org.countersign.acceptance.replica;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.Migrate;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;

/** A PostgreSQL on loopback, set up by {@code helm/trial/roles.sql} as an admin would. */
public final class TrialDatabase implements AutoCloseable {
  public static final String PASSWORD = "it's a test";

  private final Home home;
  private volatile EmbeddedPostgres postgres;
  private volatile int port;

  public TrialDatabase(Path folder) throws IOException {
    home = new Home(folder);
    EmbeddedPostgres.start(home).stop();
    Files.writeString(
        folder.resolve("postgres/data/pg_hba.conf"),
        "host all postgres 127.0.0.1/32 trust\nhost trial all 127.0.0.1/32 scram-sha-256\n",
        APPEND);
    start();
    psql(
        "--file=" + Installation.CHECKOUT.resolve("helm/trial/roles.sql"),
        "--set=database=trial",
        "--set=owner_password=" + PASSWORD,
        "--set=server_password=" + PASSWORD,
        "--set=gateway_password=" + PASSWORD);
  }

  /** Also after a kill. The port is a new one. */
  public void start() {
    postgres = EmbeddedPostgres.start(home);
    port = URI.create(DatabaseSettings.of(home).url().substring("jdbc:".length())).getPort();
  }

  /** The parent of its processes, while it runs. */
  public Optional<ProcessHandle> postmaster() {
    try (Stream<String> lines = Files.lines(home.root().resolve("postgres/data/postmaster.pid"))) {
      return lines
          .findFirst()
          .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
          .filter(ProcessIdentity::isRunning);
    } catch (IOException stopped) {
      return Optional.empty();
    }
  }

  public int port() {
    return port;
  }

  /** Runs the migration as the chart's job does. */
  public TrialDatabase migrated() {
    Map<String, String> environment = new HashMap<>(environment("server"));
    environment.remove("COUNTERSIGN_DATABASE_PASSWORD");
    environment.put("COUNTERSIGN_DATABASE_OWNER", "trial_owner");
    environment.put("COUNTERSIGN_DATABASE_OWNER_PASSWORD", PASSWORD);
    environment.put("COUNTERSIGN_DATABASE_GATEWAY_USER", "trial_gateway");
    String java = System.getProperty("java.home") + "/bin/java";
    Ran.program(
            home.root(),
            environment,
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Migrate.class.getName()))
        .exits(0);
    return this;
  }

  /** For the role {@code server} or {@code gateway}. */
  public Map<String, String> environment(String role) {
    return Map.of(
        "COUNTERSIGN_DATABASE_URL",
        "jdbc:postgresql://127.0.0.1:%d/trial".formatted(port),
        "COUNTERSIGN_DATABASE_USER",
        "trial_" + role,
        "COUNTERSIGN_DATABASE_PASSWORD",
        PASSWORD);
  }

  /** As the superuser. */
  public String psql(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of("psql", "-XAt", "--host=127.0.0.1", "--port=" + port, "--username=postgres"));
    command.addAll(List.of(arguments));
    return Ran.program(home.root(), Map.of(), command).exits(0).out().strip();
  }

  @Override
  public void close() {
    postgres.stop();
  }
}
