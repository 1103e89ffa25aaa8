package org.countersign.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.countersign.acceptance.Installation;
import org.countersign.app.audit.Integrity;
import org.countersign.app.keys.KeySources;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.KeptCheckpoints;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TeamId;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.kubernetes.checkpoint.CheckpointConfigMaps;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints in ConfigMaps, with the rights that the chart gives the server. */
class CheckpointsClusterIT {
  private static final String PERSON = "person:00000000-0000-4000-8000-000000000001";

  private static BareRelease release;

  @BeforeAll
  static void install() {
    release = new BareRelease();
  }

  @AfterAll
  static void uninstall() {
    if (release != null) {
      release.close();
    }
  }

  @Test
  void aRolledBackDatabaseIsExposedOnEveryReplica(@TempDir Path folder) throws Exception {
    Home home = new Home(folder);
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    try (Database database = new Database(home);
        CheckpointConfigMaps one = store();
        CheckpointConfigMaps other = store()) {
      TeamId team = new TeamId(UUID.randomUUID(), UUID.randomUUID());
      Ledger writer = ledger(home, one);
      Ledger bystander = ledger(home, other);
      Consumer<Ledger> append =
          ledger ->
              database.run(
                  team.organisation(),
                  tx ->
                      ledger
                          .lock(tx, team)
                          .append(Chains.task("T-1"), "noted", "server", Map.of()));
      database.run(
          team.organisation(),
          tx -> {
            tx.update("insert into organisation (name, created_at) values ('test', now())");
            tx.update(
                "insert into team (id, name, definition, policy, tasks_submitted, created_at) values (?, 'test', '', '{}', 0, now())",
                team.team());
            writer.create(tx, team, PERSON);
          });
      for (int n = 0; n < 10; n++) {
        append.accept(bystander);
        append.accept(writer);
      }
      String note = one.read(team.team()).orElseThrow();
      assertThat(Checkpoint.claimedBy(note).size()).isEqualTo(21);
      assertThat(home.checkpoints()).doesNotExist();
      Installation.await("the watch", () -> recent(other, team.team()).equals(Optional.of(note)));

      // The bystander has never read this entry.
      asOwner(home, team, "delete from countersign.ledger_entry where leaf = 20");
      try (CheckpointConfigMaps fresh = store()) {
        Ledger started = ledger(home, fresh);
        for (Ledger ledger : List.of(writer, bystander, started)) {
          assertThatThrownBy(() -> append.accept(ledger))
              .isInstanceOfSatisfying(
                  Refusal.class,
                  refusal -> assertThat(refusal.code()).isEqualTo("ledger-rolled-back"))
              .hasMessageContaining(one.place(team.team()));
        }
        List<String> findings =
            database.call(
                team.organisation(),
                tx -> new Integrity(started, new KeptCheckpoints(fresh)).check(tx, team));
        assertThat(findings).singleElement().asString().contains("21");
      }

      release.kubectl("delete", "--namespace=" + release.name, one.place(team.team())).exits(0);
      Installation.await("the deletion", () -> recent(one, team.team()).isEmpty());
      append.accept(writer);
      assertThat(other.read(team.team())).isPresent().isNotEqualTo(Optional.of(note));
    } finally {
      postgres.stop();
    }
  }

  @Test
  void aWriterThatIsOvertakenDoesNotTakeTheCheckpointBack() throws IOException {
    UUID team = UUID.randomUUID();
    try (CheckpointConfigMaps one = store();
        CheckpointConfigMaps other = store()) {
      one.replace(team, "1", _ -> true);
      one.replace(
          team,
          "2",
          old -> {
            if (old.equals("1")) {
              overtake(other, team);
            }
            return old.compareTo("2") < 0;
          });
      assertThat(recent(one, team)).contains("3");
      assertThat(one.read(team)).contains("3");
    }
  }

  @Test
  void aReplicaReadsItsOwnWriteAtOnce() throws IOException {
    UUID team = UUID.randomUUID();
    try (CheckpointConfigMaps store = store()) {
      for (int n = 0; n < 100; n++) {
        store.replace(team, "" + n, _ -> true);
        assertThat(recent(store, team)).contains("" + n);
      }
    }
  }

  @Test
  void whatTheApiRefusesIsNotTakenForAMissingCheckpoint() {
    try (CheckpointConfigMaps store =
        new CheckpointConfigMaps(release.serversConfig(), release.nameForRuns(), release.name)) {
      assertThatThrownBy(() -> store.recent(UUID.randomUUID(), ""))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("forbidden");
    }
  }

  private static void overtake(CheckpointConfigMaps store, UUID team) {
    try {
      store.replace(team, "3", _ -> true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<String> recent(CheckpointConfigMaps store, UUID team) {
    try {
      return store.recent(team, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CheckpointConfigMaps store() {
    return new CheckpointConfigMaps(release.serversConfig(), release.name, release.name);
  }

  private static Ledger ledger(Home home, CheckpointConfigMaps store) {
    return new Ledger(
        new TeamKeys(new WrappingKeys(home), new KeySources(home)),
        new KeptCheckpoints(store),
        Clock.systemUTC());
  }

  private static void asOwner(Home home, TeamId team, String sql) throws SQLException {
    DatabaseSettings settings = DatabaseSettings.of(home);
    try (Connection owner =
        DriverManager.getConnection(settings.url(), settings.owner(), settings.ownerPassword())) {
      owner
          .createStatement()
          .execute(
              "set search_path = countersign; set app.tenant = '%s'; %s"
                  .formatted(team.organisation(), sql));
    }
  }
}
