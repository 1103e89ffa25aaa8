package org.countersign.app.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  private final Database database = TestDatabase.database();

  private static List<UUID> teams(Tx tx) {
    return tx.list("select id from team", row -> row.getObject(1, UUID.class));
  }

  @Test
  void everyTableOutsideTheDirectoryForcesRowLevelSecurity() {
    String sql =
        """
        select c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
        where c.relkind in ('r', 'p', 'v', 'm') and c.relname <> 'flyway_schema_history'
          and n.nspname not in ('directory', 'pg_catalog', 'information_schema')
          and (c.relrowsecurity and c.relforcerowsecurity) = ?
        """;
    List<String> open = database.inDirectory(tx -> tx.list(sql, row -> row.getString(1), false));
    List<String> forced = database.inDirectory(tx -> tx.list(sql, row -> row.getString(1), true));
    assertThat(open).isEmpty();
    assertThat(forced).contains("team", "secret");
  }

  @Test
  void aQueryWithoutAFilterSeesOneOrganisation() {
    TeamId ours = TestDatabase.newTeam();
    TeamId theirs = TestDatabase.newTeam();
    assertThat(database.call(ours.organisation(), DatabaseTest::teams))
        .containsExactly(ours.team());
    assertThat(database.call(theirs.organisation(), DatabaseTest::teams))
        .containsExactly(theirs.team());
    assertThat(database.inDirectory(DatabaseTest::teams)).isEmpty();
  }

  @Test
  void aRowCannotBeWrittenForAnotherOrganisation() {
    UUID ours = TestDatabase.newOrganisation();
    UUID theirs = TestDatabase.newOrganisation();
    String sql = "insert into person values (?, gen_random_uuid(), 'x', true)";
    database.run(ours, tx -> tx.update(sql, ours));
    assertThatThrownBy(() -> database.run(ours, tx -> tx.update(sql, theirs)))
        .hasMessageContaining("row-level security");
  }

  @Test
  void aFailureUndoesTheWorkAndRunsNothingAfterIt() {
    TeamId team = TestDatabase.newTeam();
    List<String> after = new ArrayList<>();
    assertThatThrownBy(() ->
            database.run(
                team.organisation(),
                tx -> {
                  assertThat(tx.em().isOpen()).isTrue();
                  tx.update("update team set name = 'changed'");
                  tx.afterCommit(() -> after.add("ran"));
                  throw new IllegalStateException("fault");
                }))
        .hasMessage("fault");
    String name =
        database.call(
            team.organisation(), tx -> tx.one("select name from team", row -> row.getString(1)));
    assertThat(name).isEqualTo("test");
    assertThat(after).isEmpty();
  }

  @Test
  void theServerRefusesToServeAsTheOwner(@TempDir Path folder) throws Exception {
    DatabaseSettings real = DatabaseSettings.of(TestDatabase.home());
    Home home = new Home(folder);
    Files.writeString(
        home.databaseSettings(),
        "url=%s\nowner=%2$s\nowner_password=%3$s\nuser=%2$s\npassword=%3$s\n"
            .formatted(real.url(), real.owner(), real.ownerPassword()));
    assertThatThrownBy(() -> new Database(home)).hasMessageContaining("owns the tables");
  }
}
