package org.countersign.app.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.countersign.app.ledger.TestLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.Search;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchIndexTest {
  private static final int ENTRIES = 200;
  private static final List<String> KINDS =
      List.of("gate", "halt", "halt-raised", "run-ended-late");
  private static final List<String> WORDS =
      List.of("refund", "ÜBERGRÖSSE", "日本語の請求書", "100%", "a\"b\\c", "İstanbul", "🙂🙂", "ok");

  private TestLedger test;
  private Caller reader;

  /**
   * Each word, kind and actor is in a few of the six full blocks, so that a search skips others.
   */
  @BeforeEach
  void fill(@TempDir Path folder) {
    test = TestLedger.create(folder);
    reader = new Caller(test.team().organisation(), UUID.randomUUID());
    test.asOwner(
        "insert into person (id, name, operator) values (?, 'Reader', false)", reader.person());
    test.asOwner(
        "insert into team_role (team_id, person_id, role) values (?, ?, 'LEAD')",
        test.team().team(),
        reader.person());
    Random random = new Random(7);
    test.run(tx -> {
      for (int index = 1; index < ENTRIES; index++) {
        boolean rare = random.nextInt(12) == 0;
        test.ledger()
            .lock(tx, test.team())
            .append(
                "task:T-" + index % 3,
                rare ? any(KINDS, random) : "noted",
                rare ? any(List.of("bot:coder", reader.actor()), random) : "server",
                Map.of("name", rare ? any(WORDS, random) : "plain"),
                Map.of("notes", index == 70 ? "Quittenbaum" : rare ? any(WORDS, random) : ""));
      }
    });
  }

  @Test
  void aSearchFindsWithTheIndexWhatItFindsWithout() {
    Random random = new Random(11);
    List<Map<String, String>> searches = Stream.generate(() -> search(random)).limit(120).toList();
    List<List<Long>> without = searches.stream().map(this::found).toList();
    assertThat(without).filteredOn(found -> !found.isEmpty()).hasSizeGreaterThan(60);

    index();
    assertThat(blocks()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(searches.stream().map(this::found).toList()).isEqualTo(without);
    test.asOwner("delete from search_index where TEAM and block in (1, 4)");
    assertThat(searches.stream().map(this::found).toList()).isEqualTo(without);
    index();
    assertThat(blocks()).hasSize(6);
    assertThat(findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"bits = decode(repeat('00', 3960), 'hex')", "latest = '2000'", "earliest = '9'"})
  void anAuditNamesASieveThatHidesEntries(String change) {
    Map<String, String> search =
        Map.of("words", "quitten", "from", "2001-01-01", "to", "8000-01-01");
    index();
    assertThat(found(search)).containsExactly(70L);
    test.asOwner("update search_index set %s where TEAM and block = 2".formatted(change));
    assertThat(found(search)).isEmpty();
    assertThat(findings())
        .singleElement()
        .asString()
        .startsWith("The search index of entries 64 to 95 was changed");

    test.asOwner(findings().getFirst().split("`", -1)[1]);
    assertThat(found(search)).containsExactly(70L);
    assertThat(findings()).isEmpty();
  }

  @Test
  void anErasedTextLeavesNoTraceEvenIfItIsBeingIndexed() {
    CompletableFuture<?> erased =
        test.call(tx -> {
          new SearchIndex(tx, test.team().team()).extendFrom(0);
          assertThat(blocksThatMayHold(tx, "quittenbaum")).containsExactly(2L);
          CompletableFuture<?> erasing =
              CompletableFuture.runAsync(
                  () -> test.run(other -> other.update("delete from ledger_text where leaf = 70")));
          while (!erasing.isDone() && !someoneWaits(tx)) {
            Thread.onSpinWait();
          }
          return erasing;
        });
    erased.join();
    assertThat(blocks()).containsExactly(0L, 1L, 3L, 4L, 5L);
    index();
    assertThat(blocks()).hasSize(6);
    assertThat(test.<List<Long>>call(tx -> blocksThatMayHold(tx, "quittenbaum"))).isEmpty();
  }

  @Test
  void rowsThatTheOwnerChangedAreFoundAsTheyAreNow() {
    index();
    test.asOwner("update ledger_text set content = 'Zwetschge' where TEAM and leaf = 5");
    test.asOwner("update ledger_entry set entry = 'Zwetschge' where TEAM and leaf = 40");
    test.asOwner("delete from ledger_text where TEAM and leaf in (100, 199)");
    test.asOwner("delete from ledger_entry where TEAM and leaf = 100");
    test.asOwner(
        "update ledger_entry set entry = 'Zwetschge', leaf = 900000000000000000 where TEAM and leaf = 199");
    assertThat(found(Map.of("words", "zwetschge"))).containsExactly(900000000000000000L, 40L, 5L);
    index();
    assertThat(blocks()).containsExactly(0L, 1L, 2L, 4L, 5L);
    assertThat(found(Map.of("words", "zwetschge"))).containsExactly(900000000000000000L, 40L, 5L);
  }

  @Test
  void twoSievesShareAPage() {
    test.asOwner("truncate search_index");
    index();
    long bytes =
        test.call(tx -> tx.one("select pg_relation_size('search_index')", row -> row.getLong(1)));
    assertThat(bytes / blocks().size() / SearchIndex.BLOCK).isEqualTo(128);
  }

  /** Stored sieves would miss entries if these changed. */
  @Test
  void theBitsOfATermStayAsTheyWereReleased() {
    assertThat(Sieve.ofWord("größe")).containsExactly(31446, 20509, 20363, 19971, 29805);
    assertThat(Sieve.ofKind("halt")).containsExactly(31470, 29991, 7167, 5107, 23237, 13244);
    assertThat(Sieve.ofActor("{\"actor\":\"server\","))
        .containsExactly(27747, 15917, 1682, 27952, 30348, 11943);
  }

  private Map<String, String> search(Random random) {
    String word = any(WORDS, random).toLowerCase(Locale.ROOT);
    int[] letters = word.codePoints().toArray();
    int from = random.nextInt(letters.length - 1);
    String part = new String(letters, from, 1 + random.nextInt(letters.length - from));
    String time = String.valueOf(browser().get(reader, "test", random.nextInt(ENTRIES)).time());
    return switch (random.nextInt(6)) {
      case 0 ->
          Map.of(
              "kind",
              any(List.of("gate", "halt", "halt-raised", "run", "run-ended", "ru"), random));
      case 1 -> Map.of("actor", any(List.of("coder", "read", "nobody"), random), "words", part);
      case 2 -> Map.of("from", time, "to", time);
      case 3 -> Map.of("words", word + " " + any(WORDS, random));
      case 4 -> Map.of("words", word, any(List.of("from", "to"), random), time);
      default -> Map.of("words", part);
    };
  }

  private static <T> T any(List<T> of, Random random) {
    return of.get(random.nextInt(of.size()));
  }

  private List<Long> found(Map<String, String> parts) {
    Search search = Search.of(name -> parts.getOrDefault(name, ""));
    List<Long> found = new ArrayList<>();
    for (String after = ""; after != null && found.size() < 20; ) {
      EntryPage page = browser().list(reader, "test", search, after, 5);
      page.entries().forEach(entry -> found.add(entry.index()));
      after = page.next();
    }
    return found;
  }

  private LedgerBrowser browser() {
    return new LedgerBrowser(TestDatabase.database(), test.ledger());
  }

  private void index() {
    new Indexer(TestDatabase.database()).index(test.team());
  }

  private List<Long> blocks() {
    return test.call(tx -> blocksThatMayHold(tx, ""));
  }

  private static List<Long> blocksThatMayHold(Tx tx, String word) {
    return tx.list(
        "select block from search_index where 1 = all (select get_bit(bits, b) from unnest(?) b) order by 1",
        row -> row.getLong(1),
        (Object) Sieve.ofWord(word).toArray());
  }

  private static boolean someoneWaits(Tx tx) {
    return tx.one(
        "select exists (select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid)))",
        row -> row.getBoolean(1));
  }

  private List<String> findings() {
    return test.call(tx -> new Integrity(test.ledger(), test.checkpoints()).check(tx, test.team()));
  }
}
