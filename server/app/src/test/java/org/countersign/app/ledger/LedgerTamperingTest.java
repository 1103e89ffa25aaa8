package org.countersign.app.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.countersign.app.audit.Integrity;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.SigningKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The database's owner changes a ledger whose authority chain ends in a halt, at entry 3. */
class LedgerTamperingTest {
  private static final String TASK = Chains.task("T-1");

  enum Change {
    EDIT(
        "update ledger_entry set entry = convert_to(replace(convert_from(entry, 'UTF8'), 'halt-raised', 'noted'), 'UTF8') where TEAM and leaf = 3",
        "ledger-altered",
        "Entry 3 does not match its signature."),
    DELETE_MIDDLE(
        "delete from ledger_entry where TEAM and leaf = 1",
        "ledger-altered",
        "Entry 1 was deleted."),
    DELETE_CHAIN_TAIL(
        "delete from ledger_entry where TEAM and leaf = 3",
        "ledger-altered",
        "Entry 3 was deleted."),
    DELETE_LEDGER_TAIL(
        "delete from ledger_entry where TEAM and leaf = 8",
        "ledger-rolled-back",
        "Entry 8 was cut off"),
    CUT_OFF(
        "delete from ledger_entry where TEAM and leaf >= 3",
        "ledger-rolled-back",
        "Entries 3 to 8 were cut off"),
    REORDER(
        "update ledger_entry e set (entry, chain) = (select entry, chain from ledger_entry o where o.team_id = e.team_id and o.leaf = 5 - e.leaf) where TEAM and leaf in (2, 3)",
        "ledger-altered",
        "Entry 2 was signed as entry 3."),
    REFILE(
        "update ledger_entry set chain = 'task:T-9' where TEAM and leaf = 3",
        "ledger-altered",
        "Entry 3 is filed under the chain \"task:T-9\"");

    final String sql;
    final String code;
    final String finding;

    Change(String sql, String code, String finding) {
      this.sql = sql;
      this.code = code;
      this.finding = finding;
    }
  }

  private TestLedger test;

  /** A replica that last looked before the halt. */
  private TestLedger behind;

  private String halt;

  @BeforeEach
  void fill(@TempDir Path home) {
    test = TestLedger.create(home);
    append(test, Chains.AUTHORITY, "noted");
    append(test, TASK, "noted");
    behind = test.restarted();
    tip(behind);
    append(test, Chains.AUTHORITY, "halt-raised");
    halt = tip(test);
    for (int i = 0; i < 5; i++) {
      append(test, TASK, "noted");
    }
  }

  @ParameterizedTest
  @EnumSource(Change.class)
  void everyServerRefusesAndTheAuditNamesIt(Change change) {
    test.asOwner(change.sql);

    for (TestLedger server : List.of(test, behind, test.restarted())) {
      refuses(change.code, () -> tip(server));
      refuses(change.code, () -> append(server, TASK, "approved"));
    }
    List<String> findings =
        test.call(tx -> new Integrity(test.ledger(), test.checkpoints()).check(tx, test.team()));
    assertThat(findings).first().asString().startsWith(change.finding);
  }

  @ParameterizedTest
  @EnumSource(Change.class)
  void withTheTriggersOffNoServerLosesTheHalt(Change change) {
    test.stealthily(change.sql);

    for (TestLedger server : List.of(test, behind, test.restarted())) {
      refuses(change.code, () -> server.chain(Chains.AUTHORITY));
      refuses(
          change.code,
          () -> server.run(tx -> server.ledger().lock(tx, server.team()).pin(Chains.AUTHORITY)));
      try {
        assertThat(tip(server)).isEqualTo(halt);
      } catch (Refusal refusal) {
        assertThat(refusal.code()).isEqualTo(change.code);
      }
    }
  }

  @Test
  void givingUpTheCheckpointDoesNotHideADeletedHalt() throws IOException {
    test.stealthily(Change.DELETE_CHAIN_TAIL.sql);
    Files.delete(test.checkpointFile());

    refuses("ledger-altered", () -> tip(test));
    refuses("ledger-altered", () -> tip(test.restarted()));
  }

  @Test
  void aWholeChainCannotBeMadeToLookEmpty() {
    append(test, "task:T-2", "cancelled");
    append(test, TASK, "noted");
    test.stealthily("update ledger_entry set chain = 'x' where TEAM and chain = 'task:T-2'");

    refuses("ledger-altered", () -> test.chain("task:T-2"));
    refuses("ledger-altered", () -> test.restarted().chain("task:T-2"));
  }

  @Test
  void aLedgerOfTheOwnersOwnMakingIsRefused() throws IOException {
    SigningKey forger = SigningKey.generate("countersign/" + test.team().team());
    Entry first =
        new Entry.Draft(
                Chains.AUTHORITY,
                KeyHistory.CREATED,
                Instant.EPOCH,
                "server",
                Map.of("ledger_key", forger.verifierKey().toString()))
            .sign(0, null, forger);
    test.asOwner("delete from ledger_entry where TEAM and leaf > 0");
    test.asOwner(
        "update ledger_entry set entry = ?, subtrees = ? where TEAM",
        first.bytes(),
        first.leafHash().bytes());
    Files.delete(test.checkpointFile());

    refuses("ledger-altered", () -> tip(test));
  }

  @Test
  void theTeamGoesOnOnceTheRowIsPutBack() {
    test.asOwner(Change.REFILE.sql);
    refuses("ledger-altered", () -> tip(test));

    test.asOwner("update ledger_entry set chain = 'authority' where TEAM and leaf = 3");

    append(test, TASK, "noted");
    assertThat(tip(test)).isEqualTo(halt);
  }

  @Test
  void replicasTakeTurnsOverManyPages() {
    test.run(tx -> {
      for (int i = 0; i < 1100; i++) {
        test.ledger().lock(tx, test.team()).append(TASK, "noted", "server", Map.of());
      }
    });
    append(behind, TASK, "noted");
    append(test, TASK, "noted");

    assertThat(behind.chain(TASK)).hasSize(1108).isEqualTo(test.restarted().chain(TASK));
  }

  private static void append(TestLedger server, String chain, String kind) {
    server.append(chain, kind, "server", Map.of(), Map.of());
  }

  private static String tip(TestLedger server) {
    return server.call(tx -> server.ledger().tip(tx, server.team(), Chains.AUTHORITY));
  }
}
