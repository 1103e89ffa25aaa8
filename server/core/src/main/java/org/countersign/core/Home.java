package org.countersign.core;

import java.nio.file.Path;

/** Where things are in a home folder. The command line and the server share it. */
public record Home(Path root) {
  /** The variable that names the home, for the command line and the server. */
  public static final String VARIABLE = "COUNTERSIGN_HOME";

  /**
   * Properties {@code url}, {@code owner}, {@code owner_password}, {@code user}, {@code password}.
   */
  public Path databaseSettings() {
    return root.resolve("database.properties");
  }

  /** The operator's proxy and certificate authorities. */
  public Path networkSettings() {
    return root.resolve("network.conf");
  }

  /** The operator's public address, limits and identity provider. */
  public Path serverSettings() {
    return root.resolve("server.conf");
  }

  /** The operator's metrics, logs, traces and SIEM. */
  public Path monitoringSettings() {
    return root.resolve("monitoring.conf");
  }

  /** The operator's choice of runner, and its settings. */
  public Path runnerSettings() {
    return root.resolve("runner.conf");
  }

  /** The first person's API token, which the server writes when it starts. */
  public Path token() {
    return root.resolve("token");
  }

  public Path wrappingKeys() {
    return root.resolve("keys");
  }

  /** The operator's descriptions of ledger keys that a file or a token holds. */
  public Path keySources() {
    return root.resolve("key-sources");
  }

  /** Each ledger's newest checkpoint. */
  public Path checkpoints() {
    return root.resolve("checkpoints");
  }

  /** The operator's places, keys and schedule for backups. */
  public Path backupSettings() {
    return root.resolve("backup.conf");
  }

  /** Opens this home's backups, unless the operator names other keys. It is in none of them. */
  public Path backupKey() {
    return root.resolve("backup.key");
  }

  /** What the server hands to a restore over this home, once its clearance is spent. */
  public Path restoreLeave() {
    return root.resolve("restore-leave.json");
  }

  public Path harnesses() {
    return root.resolve("harnesses");
  }

  /** Clones and setup snapshots. Safe to delete while the server is down. */
  public Path cache() {
    return root.resolve("cache");
  }

  /** What bots keep between runs. */
  public Path storage() {
    return root.resolve("storage");
  }

  /** One folder for each run in progress. */
  public Path runs() {
    return root.resolve("runs");
  }
}
