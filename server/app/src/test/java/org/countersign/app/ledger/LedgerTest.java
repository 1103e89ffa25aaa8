package org.countersign.app.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.ledger.TestLedger.PERSON;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.SigningKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  private static final String TASK = Chains.task("1");

  @TempDir Path home;
  private TestLedger test;

  @BeforeEach
  void createTeam() {
    test = TestLedger.create(home);
  }

  @Test
  void startsByNamingBothKeys() {
    RecordedEntry first = test.chain(Chains.AUTHORITY).getFirst();
    assertThat(first.kind()).isEqualTo("key-created");
    assertThat(first.actor()).isEqualTo(PERSON);
    assertThat(first.data().get("ledger_key").stringValue())
        .isEqualTo(key().verifierKey().toString());
    assertThat(first.data().get("commit_key").stringValue())
        .isEqualTo(test.call(tx -> test.keys().commitPublicKey(tx, test.team())));
    assertThat(keptSize()).isEqualTo(1);
  }

  @Test
  void aTextStaysOutOfItsEntryAndCanBeErased() {
    String text = "Ünïcode, a NUL \0 and a name";
    test.append(TASK, "note", PERSON, Map.of("n", 1), Map.of("brief", text));
    test.append(TASK, "note", PERSON, Map.of("n", 1), Map.of("brief", text));
    List<RecordedEntry> chain = test.chain(TASK);
    assertThat(chain.getFirst().texts()).isEqualTo(Map.of("brief", text));
    assertThat(chain.getFirst().data().get("brief").stringValue())
        .matches("[0-9a-f]{64}")
        .isNotEqualTo(chain.getLast().data().get("brief").stringValue());

    test.asOwner("delete from ledger_text where TEAM and leaf = 1");
    assertThat(test.chain(TASK)).map(entry -> entry.texts().size()).containsExactly(0, 1);
    test.asOwner("update ledger_text set content = 'other' where TEAM");
    assertRefused("ledger-altered", () -> test.chain(TASK));
  }

  @Test
  void oneTransactionMayLockTwiceAndReadsWhatItAppended() {
    test.run(tx -> {
      LockedLedger first = lock(tx);
      first.append(TASK, "a", "server", Map.of());
      lock(tx).append(TASK, "b", "server", Map.of());
      first.append(TASK, "c", "server", Map.of("tip", first.tip(TASK)));
      assertThat(test.ledger().chain(tx, test.team(), TASK)).hasSize(3);
      assertThat(test.ledger().published(tx, test.team()).chain(TASK)).isEmpty();
      assertThat(keptSize()).isEqualTo(1);
    });
    assertThat(keptSize()).isEqualTo(4);
    assertThat(test.chain(TASK).getLast().data().get("tip").stringValue())
        .isEqualTo(Hash.ofLeaf(bytesOf(2)).hex());
  }

  @Test
  void indexesHaveNoGapUnderParallelWritersAndRollbacks() throws Exception {
    List<Callable<Boolean>> writers =
        IntStream.range(0, 120).<Callable<Boolean>>mapToObj(n -> () -> write(n % 3 != 0)).toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
      for (Future<Boolean> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    }
    assertThat(test.chain(TASK))
        .map(RecordedEntry::index)
        .isEqualTo(LongStream.rangeClosed(1, 80).boxed().toList());
    assertThat(keptSize()).isEqualTo(81);
  }

  @Test
  void theKeptCheckpointNeverGoesBack() throws IOException {
    Checkpoint old = Checkpoint.open(Files.readString(test.checkpointFile()), key().verifierKey());
    append(2);
    test.checkpoints().advance(test.team().team(), new KeptCheckpoints.Note(old.sign(key()), old));
    assertThat(keptSize()).isEqualTo(3);
  }

  @Test
  void theServersRoleCanOnlyReadAndAppend() {
    for (String sql :
        List.of(
            "update ledger_entry set chain = 'x'",
            "delete from ledger_entry",
            "truncate ledger_entry cascade",
            "update ledger_entry set entry = 'x'",
            "update ledger_text set name = 'x'",
            "update ledger_head set disturbances = 0",
            "alter table ledger_entry disable trigger deleted",
            "delete from ledger_head",
            "update team_key set name = 'x'")) {
      assertThatThrownBy(() -> test.run(tx -> tx.update(sql)))
          .hasMessageMatching("(?s).*(permission denied|must be owner).*");
    }
  }

  @Test
  void anotherOrganisationSeesNothing() {
    TestLedger other = TestLedger.create(home);
    assertRefused(
        "team-key-missing", () -> other.call(tx -> test.ledger().chain(tx, test.team(), TASK)));
    long visible = other.call(tx -> tx.one("select count(*) from ledger_entry", r -> r.getLong(1)));
    assertThat(visible).isEqualTo(1);
  }

  @Test
  void aCutTailStopsTheTeamUntilTheOperatorGivesUpTheCheckpoint() throws IOException {
    append(4);
    test.asOwner("delete from ledger_entry where TEAM and leaf >= 3");
    assertRefused("ledger-rolled-back", () -> append(1));
    assertRefused("ledger-rolled-back", () -> test.chain(TASK));
    Files.delete(test.checkpointFile());
    append(1);
    assertThat(keptSize()).isEqualTo(4);
  }

  @Test
  void aForkIsRefusedEvenWhenItIsLonger() throws IOException {
    append(2);
    String kept = Files.readString(test.checkpointFile());
    test.asOwner("delete from ledger_entry where TEAM and leaf = 2");
    Files.delete(test.checkpointFile());
    test.append(TASK, "other", "server", Map.of(), Map.of());
    append(3);
    Files.writeString(test.checkpointFile(), kept);
    assertRefused("ledger-rolled-back", () -> append(1));
  }

  @Test
  void aCheckpointLostInACrashIsMadeUpForBeforeTheNextCommit() throws IOException {
    AtomicReference<Long> keptAtCommit = new AtomicReference<>();
    String before = Files.readString(test.checkpointFile());
    append(2);
    Files.writeString(test.checkpointFile(), before);
    test.run(tx -> {
      tx.afterCommit(() -> keptAtCommit.set(keptSize()));
      lock(tx).append(TASK, "note", "server", Map.of());
    });

    assertThat(keptAtCommit).hasValue(3L);
  }

  @Test
  void nothingMoreIsDecidedWhileTheCheckpointCannotBeKept() throws IOException {
    Path lockFile = Path.of(test.checkpointFile() + ".lock");
    Files.delete(lockFile);
    Files.createDirectory(lockFile);
    append(1);
    assertRefused("checkpoint-unwritable", () -> append(1));
    Files.delete(lockFile);
    append(1);
    assertThat(keptSize()).isEqualTo(3);
  }

  @Test
  void aDamagedCheckpointIsNotTakenForAMissingOne() throws IOException {
    Files.writeString(test.checkpointFile(), "");
    assertRefused("checkpoint-unreadable", () -> append(1));
  }

  @Test
  void aRowSlippedInByTheOwnerIsNeitherReadNorBuiltOn() {
    append(1);
    SigningKey forger = SigningKey.generate(key().verifierKey().name());
    Entry forged =
        new Entry.Draft(TASK, "approved", Instant.EPOCH, PERSON, Map.of())
            .sign(2, Hash.ofLeaf(bytesOf(1)), forger);
    test.asOwner(
        "insert into ledger_entry (team_id, leaf, chain, entry, subtrees) values (?, 2, ?, ?, ?)",
        test.team().team(),
        TASK,
        forged.bytes(),
        forged.leafHash().bytes());
    assertRefused("ledger-altered", () -> test.chain(TASK));
    assertRefused("ledger-altered", () -> test.run(this::lock));
  }

  @Test
  void anEditedEntryIsRefused() {
    append(3);
    test.asOwner(
        "update ledger_entry set entry = convert_to(replace(convert_from(entry, 'UTF8'), 'note', 'gate'), 'UTF8') where TEAM and leaf = 2");
    assertThatThrownBy(() -> test.chain(TASK))
        .hasMessageContaining("Entry 2 does not match its signature.");
  }

  @Test
  void anEntryTakenOutOfItsChainIsRefused() {
    append(3);
    test.asOwner("update ledger_entry set chain = 'task:2' where TEAM and leaf = 2");
    assertThatThrownBy(() -> test.chain(TASK))
        .hasMessageContaining("Entry 2 is filed under another chain");
    assertRefused("ledger-altered", () -> test.chain("task:2"));
    assertRefused("ledger-altered", () -> test.append("task:2", "a", "server", Map.of(), Map.of()));
  }

  @Test
  void aSignedEntryOfARolledBackTransactionIsRefused() {
    AtomicReference<byte[]> aborted = new AtomicReference<>();
    assertThatThrownBy(() ->
            test.run(tx -> {
              lock(tx).append(TASK, "approved", PERSON, Map.of());
              aborted.set(bytesOf(tx, 1));
              throw new Abandoned();
            }))
        .isInstanceOf(Abandoned.class);
    append(1);
    test.asOwner(
        "update ledger_entry set entry = ? where TEAM and leaf = 1", (Object) aborted.get());
    assertRefused("ledger-altered", () -> test.chain(TASK));
    assertRefused("ledger-altered", () -> append(1));
  }

  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private boolean write(boolean commit) {
    try {
      return test.call(tx -> {
        lock(tx).append(TASK, "note", "server", Map.of());
        if (!commit) {
          throw new Abandoned();
        }
        return true;
      });
    } catch (Abandoned e) {
      return false;
    }
  }

  private void append(int count) {
    for (int i = 0; i < count; i++) {
      test.append(TASK, "note", "server", Map.of("n", i), Map.of());
    }
  }

  private LockedLedger lock(Tx tx) {
    return test.ledger().lock(tx, test.team());
  }

  private SigningKey key() {
    return test.call(tx -> test.keys().ledgerKey(tx, test.team()));
  }

  private long keptSize() {
    return test.checkpoints().read(test.team().team(), null).orElseThrow().checkpoint().size();
  }

  private byte[] bytesOf(long index) {
    return test.call(tx -> bytesOf(tx, index));
  }

  private static byte[] bytesOf(Tx tx, long index) {
    return tx.one("select entry from ledger_entry where leaf = ?", row -> row.getBytes(1), index);
  }

  private static void assertRefused(String code, ThrowingCallable act) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
