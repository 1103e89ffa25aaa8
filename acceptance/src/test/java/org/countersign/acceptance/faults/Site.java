package org.countersign.acceptance.faults;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.countersign.acceptance.Forwarder;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.replica.SharedKeysTest;
import org.countersign.acceptance.replica.TrialDatabase;
import org.countersign.app.git.GitHttpServer;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import tools.jackson.databind.JsonNode;

/** Two replicas, their PostgreSQL and a git server, each of which is started again when it dies. */
final class Site implements AutoCloseable {
  static final String GIT_TOKEN = "a-dummy-token";

  /** Its commands go to the first replica. */
  final Installation installation = new Installation();

  final List<Replica> replicas = new ArrayList<>();
  final Disk databaseDisk;
  final TrialDatabase database;
  final Forwarder remote;
  final String token;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  Site() throws Exception {
    // Ctrl-C must not leave servers and mounts behind.
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    try {
      opened.push(installation);
      Path folder = installation.folder();
      GitHttpServer git = open(new GitHttpServer(folder, GIT_TOKEN, null));
      remote = open(new Forwarder("127.0.0.1", URI.create(git.url())::getPort));
      databaseDisk = open(Disk.mount(folder.resolve("database")));
      database = open(new TrialDatabase(databaseDisk.root().resolve("home"))).migrated();
      Map<String, String> environment = new HashMap<>(database.environment("server"));
      environment.put(
          "COUNTERSIGN_DATABASE_URL",
          "jdbc:postgresql://%s/trial"
              .formatted(open(new Forwarder("127.0.0.1", database::port)).address()));
      Home shared = share(databaseDisk.root().resolve("shared"));
      for (String name : List.of("first", "second")) {
        replicas.add(open(new Replica(folder.resolve(name), shared, environment)));
      }
      var _ =
          open(Executors.newSingleThreadScheduledExecutor())
              .scheduleWithFixedDelay(this::revive, 0, 1, TimeUnit.SECONDS);
      awaitCalm();
      token = Files.readString(replicas.getFirst().home.token()).strip();
      installation.useServer(replicas.getFirst().url(), token);
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  /** The keys are made beforehand, as for the chart. */
  private Home share(Path root) throws IOException {
    JsonNode secrets = installation.cli("cluster", "keys").exits(0).json().path("items");
    Home shared = SharedKeysTest.mount(root, secrets.get(0), secrets.get(1));
    Files.createDirectories(shared.checkpoints());
    return shared;
  }

  <T extends AutoCloseable> T open(T part) {
    opened.push(part);
    return part;
  }

  private void revive() {
    try {
      if (database.postmaster().isEmpty()) {
        database.start();
      }
      for (Replica replica : replicas) {
        replica.revive();
      }
    } catch (IOException | Refusal notYet) {
      System.err.println("  not started again yet: " + notYet.getMessage());
    }
  }

  void awaitCalm() {
    replicas.forEach(
        replica -> Installation.await("the replica at " + replica.url(), replica::serves));
  }

  @Override
  public synchronized void close() {
    try {
      keepLogs();
      while (!opened.isEmpty()) {
        opened.pop().close();
      }
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** They tell what led to a finding. */
  private void keepLogs() throws IOException {
    Path logs = Files.createDirectories(Installation.CHECKOUT.resolve("acceptance/target/faults"));
    for (Replica replica : replicas) {
      Path folder = replica.disk.root().getParent();
      if (Files.exists(folder.resolve("log"))) {
        Files.copy(
            folder.resolve("log"),
            logs.resolve(folder.getFileName() + ".log"),
            StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }
}
