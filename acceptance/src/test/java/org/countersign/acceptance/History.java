package org.countersign.acceptance;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.audit.Indexer;
import org.countersign.app.keys.KeySources;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.KeptCheckpoints;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.ledger.Chains;
import tools.jackson.databind.JsonNode;

/** Gives an installation a year of merged tasks, which would take days to run. */
record History(Installation installation, int tasks) {
  static final int ORGANISATIONS = 100;
  private static final int ENTRIES_A_TASK = 10;

  /** In the order of their foreign keys. */
  private static final List<String> TABLES =
      List.of(
          "team",
          "frozen",
          "task",
          "run",
          "model_call",
          "ledger_head",
          "ledger_entry",
          "ledger_text",
          "search_index");

  /** The first organisation holds the showcase and no other team. */
  void write() throws SQLException {
    UUID first = UUID.fromString(read("/organisations/own").path("id").asString());
    DatabaseSettings settings = DatabaseSettings.of(installation.home());
    try (Connection owner =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement sql = owner.createStatement()) {
      owner.setSchema("countersign");
      sql.execute("set app.tenant = '%s'".formatted(first));
      sql.execute(copiesOfTheFirstTask());
      appendEntries(first);
      for (String table : TABLES) {
        sql.execute("create temporary table first_%1$s as select * from %1$s".formatted(table));
      }
      for (int i = 1; i < ORGANISATIONS; i++) {
        copyTo(
            sql,
            installation
                .cli("organisation", "create", "office-" + i, "--json")
                .exits(0)
                .json()
                .at("/organisation/id")
                .asString());
        System.err.printf("\r%d tasks", (i + 1) * tasks);
      }
      System.err.println();
      sql.execute("vacuum analyze");
    }
  }

  private String copiesOfTheFirstTask() {
    return """
    create temporary table twin as
      select n, gen_random_uuid() id, now() - (%1$d - n) * interval '365 days' / %1$d moment
      from generate_series((select max(number) + 1 from task), %1$d) n;
    insert into task select (jsonb_populate_record(task, jsonb_build_object('id', twin.id, 'number', n, 'created_at', moment, 'updated_at', moment))).*
      from task, twin where number = 1;
    insert into run select (r).* from (
      select jsonb_populate_record(run, jsonb_build_object('id', gen_random_uuid(), 'owner_id', twin.id, 'started_at', moment, 'ended_at', moment)) r
      from run, twin where owner_id = (select id from task where number = 1) offset 0) copies;
    insert into model_call (organisation_id, team_id, id, owner_id, run_id, bot, model, tokens, cost, settled, made_at)
      select organisation_id, team_id, gen_random_uuid(), owner_id, run.id, bot, 'large', 1000, 0.01, true, started_at
      from run join twin on twin.id = owner_id, generate_series(1, 5) where bot is not null;
    update team set tasks_submitted = %1$d
    """
        .formatted(tasks);
  }

  /** These are signed and chained as the server does it. */
  private void appendEntries(UUID organisation) {
    Home home = installation.home();
    Ledger ledger =
        new Ledger(
            new TeamKeys(new WrappingKeys(home), new KeySources(home)),
            KeptCheckpoints.in(home),
            Clock.systemUTC());
    try (Database database = new Database(home)) {
      database.run(
          organisation,
          tx -> {
            TeamId team = Access.all(tx).getFirst();
            List<RecordedEntry> sample =
                ledger.chain(tx, team, Chains.task("T-1")).subList(0, ENTRIES_A_TASK);
            for (int number :
                tx.list(
                    "select number from task where state = 'MERGED' and number > 1 order by 1",
                    row -> row.getInt(1))) {
              for (RecordedEntry entry : sample) {
                Map<String, JsonNode> data = new HashMap<>();
                entry.data().forEachEntry(data::put);
                data.keySet().removeAll(entry.texts().keySet());
                ledger
                    .lock(tx, team)
                    .append(
                        Chains.task("T-" + number),
                        entry.kind(),
                        entry.actor(),
                        data,
                        entry.texts());
              }
            }
          });
      database.call(organisation, Access::all).forEach(new Indexer(database)::index);
    }
  }

  /** The copies only take room in the tables and indexes. Their entries would not verify. */
  private static void copyTo(Statement sql, String organisation) throws SQLException {
    UUID own = UUID.randomUUID();
    sql.execute("set app.tenant = '%s'".formatted(organisation));
    sql.execute(
        "insert into person (id, name, operator) values ('%s', 'member', false)".formatted(own));
    Map<String, String> replaced =
        Map.of(
            "organisation_id",
            "'" + organisation + "'",
            "team_id",
            "'" + own + "'",
            "submitted_by",
            "'" + own + "'");
    for (String table : TABLES) {
      List<String> values = new ArrayList<>();
      try (ResultSet none = sql.executeQuery("select * from first_%s limit 0".formatted(table))) {
        for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
          String column = none.getMetaData().getColumnName(i);
          values.add(
              replaced.getOrDefault(
                  table.equals("team") && column.equals("id") ? "team_id" : column, column));
        }
      }
      sql.execute(
          "insert into %1$s select %2$s from first_%1$s"
              .formatted(table, String.join(", ", values)));
    }
  }

  private JsonNode read(String path) {
    return Json.MAPPER.readTree(installation.api("GET", path, "").body());
  }
}
