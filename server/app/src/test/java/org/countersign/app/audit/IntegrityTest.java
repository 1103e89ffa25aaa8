package org.countersign.app.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.app.ledger.TestLedger;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The database's owner changes rows, and each change is named once. */
class IntegrityTest {
  private TestLedger test;

  /** Entries 1 to 9 follow the key, the odd ones in one task and the even ones in another. */
  @BeforeEach
  void fill(@TempDir Path folder) {
    test = TestLedger.create(folder);
    for (int index = 1; index < 10; index++) {
      test.append(
          "task:T-" + index % 2,
          "gate",
          "server",
          Map.of("green", false),
          Map.of("findings", "Red " + index));
    }
  }

  @Test
  void aSoundLedgerHasNoFindingsEvenWithATextErased() {
    test.run(tx -> {
      for (int i = 0; i < LedgerTables.PAGE; i++) {
        test.ledger().lock(tx, test.team()).append("task:T-2", "noted", "server", Map.of());
      }
    });
    test.asOwner("delete from ledger_text where TEAM and leaf = 3");
    assertThat(check()).isEmpty();
    test.asOwner("delete from ledger_entry where TEAM and leaf = 205");
    assertThat(check()).containsExactly("Entry 205 was deleted.");
  }

  @Test
  void editedEntriesTextsAndCopies() {
    test.asOwner(
        "update ledger_entry set entry = convert_to(replace(convert_from(entry, 'UTF8'), 'false', 'true'), 'UTF8') where TEAM and leaf = 2");
    test.asOwner("update ledger_text set content = 'Green' where TEAM and leaf = 3");
    test.asOwner("update ledger_entry set chain = 'elsewhere' where TEAM and leaf = 5");
    test.asOwner("update ledger_entry set entry = '\\xff00' where TEAM and leaf = 8");
    assertThat(check())
        .hasSize(4)
        .startsWith(
            "Entry 2 does not match its signature.",
            "The text \"findings\" of entry 3 does not match its digest.",
            "Entry 5 is filed under the chain \"elsewhere\", but was signed for \"task:T-1\".")
        .last()
        .asString()
        .startsWith("Entry 8 is not JSON");
  }

  @Test
  void deletedEntries() {
    test.asOwner("delete from ledger_entry where TEAM and leaf in (2, 5, 6, 7)");
    assertThat(check()).containsExactly("Entry 2 was deleted.", "Entries 5 to 7 were deleted.");
  }

  @Test
  void theFirstEntryIsNamedLikeAnyOther() {
    test.asOwner("delete from ledger_entry where TEAM and leaf = 0");
    assertThat(check()).containsExactly("Entry 0 was deleted.");
  }

  @Test
  void reorderedEntries() {
    test.asOwner(
        """
        update ledger_entry e set (entry, chain, subtrees) =
          (select entry, chain, subtrees from ledger_entry o where o.team_id = e.team_id and o.leaf = 9 - e.leaf)
        where TEAM and leaf in (4, 5)
        """);
    assertThat(check())
        .containsExactly("Entry 4 was signed as entry 5.", "Entry 5 was signed as entry 4.");
  }

  @Test
  void aCutTailIsNamedWhileTheTeamCannotAct() {
    test.asOwner("delete from ledger_entry where TEAM and leaf >= 7");
    assertThatThrownBy(() -> test.run(tx -> test.ledger().lock(tx, test.team())))
        .isInstanceOf(Refusal.class);
    assertThat(check())
        .containsExactly(
            "Entries 7 to 9 were cut off: the checkpoint that is kept outside the database covers 10.");
  }

  @Test
  void storedHashes() {
    test.asOwner(
        "update ledger_entry set subtrees = overlay(subtrees placing sha256('x') from 65) where TEAM and leaf = 7");
    test.asOwner("update ledger_entry set subtrees = sha256('x') where TEAM and leaf in (8, 9)");
    assertThat(check())
        .containsExactly(
            "Entries 4 to 7 do not match the hash that is stored with the last of them.",
            "Entry 8 does not match the hash that is stored with it.",
            "The hashes that are stored with entry 9 are damaged.");
  }

  @Test
  void aRowAddedFarBeyondTheEnd() {
    test.asOwner(
        "insert into ledger_entry (team_id, leaf, chain, entry, subtrees) select team_id, 1000000000000, chain, entry, subtrees from ledger_entry where TEAM and leaf = 9");
    assertThat(check()).contains("Entry 1000000000000 was signed as entry 9.");
  }

  /** The server signs entries of transactions that then roll back, and the owner can keep those. */
  @Test
  void aSignedEntryThatWasNeverCommitted() {
    List<StoredEntry> seen = new ArrayList<>();
    assertThatThrownBy(() ->
            test.run(tx -> {
              test.ledger()
                  .lock(tx, test.team())
                  .append("task:T-1", "approved", "server", Map.of());
              seen.add(new LedgerTables(tx, test.team().team()).at(10).orElseThrow());
              throw new IllegalStateException("roll back");
            }))
        .hasMessage("roll back");
    test.append("task:T-1", "cancelled", "server", Map.of(), Map.of());
    test.append("task:T-0", "cancelled", "server", Map.of(), Map.of());
    test.append("task:T-1", "retried", "server", Map.of(), Map.of());
    test.asOwner(
        "update ledger_entry set entry = ?, subtrees = ? where TEAM and leaf = 10",
        seen.getFirst().bytes(),
        seen.getFirst().subtrees());
    assertThat(check())
        .hasSize(3)
        .startsWith(
            "Entries 10 to 11 do not match the hash that is stored with the last of them.",
            "Entry 12 does not follow entry 10, the one before it in its chain.")
        .last()
        .asString()
        .startsWith("Entries 0 to 12 do not give the root");
  }

  @Test
  void aMissingOrDamagedCheckpoint() throws IOException {
    Files.writeString(
        test.checkpointFile(), Files.readString(test.checkpointFile()).replace("\n10\n", "\n9\n"));
    assertThat(check())
        .singleElement()
        .asString()
        .endsWith("The checkpoint does not match its signature.");
    Files.delete(test.checkpointFile());
    assertThat(check()).singleElement().asString().contains("is missing");
  }

  private List<String> check() {
    return test.call(tx -> new Integrity(test.ledger(), test.checkpoints()).check(tx, test.team()));
  }
}
