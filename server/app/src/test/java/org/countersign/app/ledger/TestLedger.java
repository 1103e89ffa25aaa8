package org.countersign.app.ledger;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.countersign.app.keys.KeySources;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;

/** A new team with its ledger in the test database, and its keys and checkpoint in a given home. */
public record TestLedger(Home home, TeamKeys keys, Ledger ledger, TeamId team) {
  public static final String PERSON = "person:00000000-0000-4000-8000-000000000001";

  public static TestLedger create(Path folder) {
    Home home = new Home(folder);
    TeamKeys keys = new TeamKeys(new WrappingKeys(home), new KeySources(home));
    Ledger ledger = new Ledger(keys, KeptCheckpoints.in(home), Clock.systemUTC());
    TestLedger created = new TestLedger(home, keys, ledger, TestDatabase.newTeam());
    created.run(tx -> ledger.create(tx, created.team, PERSON));
    return created;
  }

  /** The same team on a server that has just started, or on another replica. */
  public TestLedger restarted() {
    return new TestLedger(home, keys, new Ledger(keys, checkpoints(), Clock.systemUTC()), team);
  }

  public <T> T call(Function<Tx, T> work) {
    return TestDatabase.database().call(team.organisation(), work);
  }

  public void run(Consumer<Tx> work) {
    TestDatabase.database().run(team.organisation(), work);
  }

  public void append(
      String chain, String kind, String actor, Map<String, ?> data, Map<String, String> texts) {
    run(tx -> ledger.lock(tx, team).append(chain, kind, actor, data, texts));
  }

  public List<RecordedEntry> chain(String chain) {
    return call(tx -> ledger.chain(tx, team, chain));
  }

  public int asOwner(String sql, Object... parameters) {
    return TestDatabase.asOwner(
        team.organisation(), sql.replace("TEAM", "team_id = '" + team.team() + "'"), parameters);
  }

  /** With the triggers off that would tell the server. */
  public void stealthily(String sql) {
    asOwner(
        "alter table ledger_entry disable trigger user; %s; alter table ledger_entry enable trigger user"
            .formatted(sql));
  }

  public KeptCheckpoints checkpoints() {
    return KeptCheckpoints.in(home);
  }

  public Path checkpointFile() {
    return new CheckpointFiles(home.checkpoints()).file(team.team());
  }
}
