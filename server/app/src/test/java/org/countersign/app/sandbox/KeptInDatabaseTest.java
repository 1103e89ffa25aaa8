package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.Seals;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptInDatabaseTest extends KeptFoldersTest {
  /** Another replica for each step: they meet only in the database. */
  @Override
  KeptFolders server() {
    return new KeptFolders(
        new KeptInDatabase(database, get(Ledger.class), get(Seals.class)), Clock.systemUTC());
  }

  @BeforeEach
  void makeLedger() {
    makeLedger(team);
  }

  private void makeLedger(TeamId of) {
    database.run(
        of.organisation(), tx -> get(Ledger.class).create(tx, of, "person:" + UUID.randomUUID()));
  }

  private Run takeOver(Run run) throws IOException {
    return copy(lease(team, run.lease().owner()), KEY);
  }

  private long rows(String table) {
    return database.call(
        team.organisation(), tx -> tx.one("select count(*) from " + table, row -> row.getLong(1)));
  }

  @Test
  void anAdoptedRunIsKeptByItsNewServerAlone() throws IOException {
    keep("earlier");
    Run run = start();
    Run adopted = takeOver(run);
    Files.writeString(adopted.files().resolve("a"), "later");

    assertThat(adopted.end()).isEmpty();
    assertThat(run.end()).contains("this server no longer works on the task");
    assertThat(start().files().resolve("a")).hasContent("later");
    assertThat(rows("kept_chunk")).isOne();
  }

  @Test
  void clearingVoidsARunHoweverOftenItIsAdopted() throws IOException {
    Run run = start();
    clear(KEY::equals);
    run.copy().close();

    assertThat(takeOver(takeOver(run)).end().orElseThrow()).contains("cleared");
    assertThat(rows("kept_storage") + rows("kept_chunk")).isZero();
  }

  @Test
  void aRunThatStartsAfreshAfterTheClearingIsKept() throws IOException {
    Run lost = start();
    clear(KEY::equals);

    assertThat(takeOver(started(takeOver(lost))).end()).isEmpty();
  }

  @Test
  void anAdoptedRunIsNotLaidOverAnotherRunsFiles() throws IOException {
    keep("earlier");
    Run run = start();
    keep("another run's");

    assertThat(takeOver(run).end().orElseThrow()).contains("replaced");
  }

  @Test
  void aCopyIsOfOneVersionThoughItIsReplacedMeanwhile() throws IOException {
    keep("earlier");
    Path files = Files.createTempDirectory(folder, "run");
    Predicate<KeptFolders.About> replacing =
        about -> {
          if (about.bytes() == "earlier".length()) {
            assertThatCode(() -> keep("later")).doesNotThrowAnyException();
          }
          return true;
        };

    assertThat(server().copy(lease(team, UUID.randomUUID()), KEY, files, replacing)).isPresent();
    assertThat(files.resolve("a")).hasContent("later");
  }

  @Test
  void nothingIsLeftOfATaskThatEnded() throws IOException {
    UUID task = UUID.randomUUID();
    Run run = started(copy(lease(team, task), KeptFolders.Key.shared("notes", task)));
    assertThat(run.end()).isEmpty();

    database.run(
        team.organisation(),
        tx -> {
          Lease.cut(tx, task);
          server().clear(tx, team.team(), key -> task.equals(key.task()));
        });

    assertThat(run.end()).isPresent();
    assertThat(rows("kept_storage") + rows("kept_chunk") + rows("kept_hold")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"seal = 'none'", "digest = 'other'", "about = replace(about, '7', '6')"})
  void aRowThatTheServerDidNotWriteHoldsNothing(String change) throws IOException {
    keep("earlier");
    TestDatabase.asOwner(
        team.organisation(),
        "update kept_storage set " + change + " where team_id = ?",
        team.team());

    assertThat(list()).isEmpty();
    assertThat(start().files()).isEmptyDirectory();
    keep("later");
  }

  @Test
  void aRowThatWasMovedToAnotherKeyOrTeamHoldsNothing() throws IOException {
    keep("earlier");
    KeptFolders.Key key = KeptFolders.Key.own("other", "app");
    TeamId other = new TeamId(team.organisation(), UUID.randomUUID());
    database.run(
        team.organisation(),
        tx ->
            tx.update(
                "insert into team (id, name, definition, policy, tasks_submitted, created_at) values (?, 'other', '', '{}', 0, now())",
                other.team()));
    makeLedger(other);
    String move = "update kept_storage set team_id = ?, place = ? where team_id = ?";

    TestDatabase.asOwner(team.organisation(), move, team.team(), key.place(), team.team());
    assertThat(copy(lease(team, UUID.randomUUID()), key).files()).isEmptyDirectory();

    TestDatabase.asOwner(team.organisation(), move, other.team(), KEY.place(), team.team());
    assertThat(copy(lease(other, UUID.randomUUID()), KEY).files()).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update kept_chunk set chunk = overlay(chunk placing 'planted' from position('earlier' in chunk))",
        "update kept_chunk set chunk = substring(chunk for 9)",
        "delete from kept_chunk"
      })
  void alteredChunksAreRefusedUntilTheyAreCleared(String change) throws IOException {
    keep("earlier");
    TestDatabase.asOwner(
        team.organisation(), change + " where organisation_id = ?", team.organisation());

    refuses("storage-not-copied", this::start);
    clear(KEY::equals);
    assertThat(start().files()).isEmptyDirectory();
  }
}
