package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.app.ledger.TestLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.InclusionProof;
import org.countersign.core.browse.Search;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.export.ExportVerifier;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerBrowserTest {
  private static final String TEAM = "test";

  private TestLedger test;
  private LedgerBrowser browser;
  private LedgerProofs proofs;
  private Caller auditor;

  @BeforeEach
  void fill(@TempDir Path folder) {
    test = TestLedger.create(folder);
    browser = new LedgerBrowser(TestDatabase.database(), test.ledger());
    proofs = new LedgerProofs(TestDatabase.database(), test.ledger());
    auditor = person("The Auditor");
    test.asOwner(
        "insert into team_role (team_id, person_id, role) values (?, ?, 'LEAD')",
        test.team().team(),
        auditor.person());
    test.append(
        "task:T-1",
        "run-started",
        "bot:coder",
        Map.of("kind", "halt"),
        Map.of("notes", "ÜBERGRÖSSE\0 100%"));
    test.append(
        "authority",
        "halt-raised",
        auditor.actor(),
        Map.of("amount", "-4.20"),
        Map.of("reason", "-see ticket"));
    test.append(
        "authority",
        "requested",
        "server",
        Map.of(
            "scope", Map.of("by", auditor.actor(), "paths", List.of("a", "b")), "id", "12345e67"),
        Map.of("reason", "=2+3"));
    test.append(
        "task:T-10", "halt", "server", Map.of(), Map.of("reason", "日本語 ticket;=1\r\n- \"two\""));
  }

  @Test
  void eachPartOfASearchNarrowsIt() {
    assertThat(found(Map.of())).containsExactly(4L, 3L, 2L, 1L, 0L);
    assertThat(found(Map.of("kind", "halt"))).containsExactly(4L, 2L);
    assertThat(found(Map.of("kind", "Halt raised"))).containsExactly(2L);
    assertThat(found(Map.of("actor", "auditor"))).containsExactly(2L);
    assertThat(found(Map.of("actor", "coder"))).containsExactly(1L);
    assertThat(found(Map.of("actor", "server", "chain", "authority"))).containsExactly(3L);
    assertThat(found(Map.of("chain", "t-1"))).containsExactly(1L);
    assertThat(found(Map.of("words", "TICKET"))).containsExactly(4L, 2L);
    assertThat(found(Map.of("words", "ticket 日本"))).containsExactly(4L);
    assertThat(found(Map.of("words", "übergrösse"))).containsExactly(1L);
    assertThat(found(Map.of("words", "%"))).containsExactly(1L);
    assertThat(found(Map.of("words", "12345E"))).containsExactly(3L);
    assertThat(found(Map.of("words", "signature"))).isEmpty();
    assertThat(found(Map.of("words", "' or 1=1 --\0", "actor", "\"\0", "chain", "\0"))).isEmpty();
  }

  @Test
  void bothEndsOfATimeAreIncluded() {
    String time = String.valueOf(browser.get(auditor, TEAM, 2).time());
    assertThat(found(Map.of("from", time, "to", time))).contains(2L).doesNotContain(0L, 4L);
    assertThat(found(Map.of("to", time.substring(0, 10)))).contains(2L);
    assertThat(found(Map.of("to", "2001-01-01"))).isEmpty();
    assertThat(found(Map.of("from", "9999-01-01"))).isEmpty();
    Search day =
        search(Map.of("from", "2030-01-02", "to", "2030-01-02")).in(ZoneId.of("Asia/Kolkata"));
    assertThat(day.earliest()).isEqualTo("2030-01-01T18:30:00Z");
    assertThat(day.latest()).isEqualTo("2030-01-02T18:29:59.999999999Z");
    assertRefused("bad-search", () -> found(Map.of("from", "2030-02-30")));
    assertRefused("bad-search", () -> found(Map.of("from", "2030-01-02", "to", "2030-01-01")));
    assertRefused("bad-search", () -> found(Map.of("kind", "%")));
  }

  @Test
  void pagesLeaveNothingOutAndTheExportVerifies() throws IOException {
    test.run(tx -> {
      for (int i = 0; i < 600; i++) {
        test.ledger()
            .lock(tx, test.team())
            .append("task:T-2", "noted", "server", Map.of("n", i % 100 == 0 ? "ß" : "-"));
      }
    });
    List<Long> seen = new ArrayList<>();
    for (String after = ""; after != null; ) {
      EntryPage page = browser.list(auditor, TEAM, search(Map.of("words", "ß")), after, 2);
      assertThat(page.entries()).hasSize(2).allMatch(entry -> seen.add(entry.index()));
      after = page.next();
    }
    assertThat(seen).containsExactly(505L, 405L, 305L, 205L, 105L, 5L);
    assertThat(csv(Spreadsheet.Separator.COMMA, ',')).hasSize(605);

    Download export = proofs.export(auditor, TEAM);
    test.append("task:T-2", "noted", "server", Map.of(), Map.of());
    byte[] bytes = bytes(export);
    assertThat(verify(bytes).size()).isEqualTo(605);
    assertThat(new String(bytes, UTF_8)).doesNotContain("see ticket", "The Auditor");
  }

  @Test
  void anEntryOfAnyKindShowsItsTextsAndPeoplesNames() {
    assertThat(browser.get(auditor, TEAM, 2).actorName()).isEqualTo("The Auditor");
    assertThat(browser.get(auditor, TEAM, 3).data())
        .containsExactly(
            new EntryView.Member("id", "12345e67", false),
            new EntryView.Member("reason", "=2+3", true),
            new EntryView.Member("scope", "by: The Auditor, paths: (a, b)", false));
    assertRefused("entry-unknown", () -> browser.get(auditor, TEAM, 5));
  }

  @Test
  void aSpreadsheetGetsTextsAsTextAndAmountsAsNumbers() throws IOException {
    List<CSVRecord> rows = csv(Spreadsheet.Separator.COMMA, ',');
    assertThat(rows.get(0).get("data.reason")).isEqualTo("日本語 ticket; =1\n - \"two\"");
    assertThat(rows.get(1).toMap())
        .containsEntry("data.reason", "'=2+3")
        .containsEntry("data.id", "'12345e67");
    assertThat(rows.get(2).toMap())
        .containsEntry("data.reason", "'-see ticket")
        .containsEntry("data.amount", "-4.20")
        .containsEntry("actor", "The Auditor");
    assertThat(csv(Spreadsheet.Separator.SEMICOLON, ';').get(2).get("data.amount"))
        .isEqualTo("-4,20");
  }

  @Test
  void proofsHoldAgainstTheSignedCheckpoints() {
    VerifierKey key = test.call(tx -> test.ledger().verifierKey(tx, test.team()));
    Checkpoint old = Checkpoint.open(proofs.checkpoint(auditor, TEAM), key);
    test.append("task:T-2", "noted", "server", Map.of(), Map.of());
    InclusionProof inclusion = proofs.inclusion(auditor, TEAM, 2);
    Checkpoint now = Checkpoint.open(inclusion.checkpoint(), key);
    Hash leaf = Hash.ofLeaf(Base64.getDecoder().decode(inclusion.entry()));
    assertThat(MerkleProofs.provesInclusion(hashes(inclusion.proof()), leaf, 2, 6, now.root()))
        .isTrue();
    List<Hash> consistency = hashes(proofs.consistency(auditor, TEAM, old.size()).proof());
    assertThat(MerkleProofs.provesConsistency(consistency, 5, old.root(), 6, now.root())).isTrue();
    assertRefused("entry-unknown", () -> proofs.inclusion(auditor, TEAM, -1));
    assertRefused("bad-request", () -> proofs.consistency(auditor, TEAM, 7));
  }

  @Test
  void aChangedRowIsShownAsSuchAndGetsNoProof() {
    test.asOwner(
        "update ledger_entry set entry = convert_to(replace(convert_from(entry, 'UTF8'), '4.20', '0.20'), 'UTF8') where TEAM and leaf = 2");
    test.asOwner("update ledger_text set content = 'Other' where TEAM and leaf = 1");
    assertThat(browser.list(auditor, TEAM, search(Map.of()), "", 10).entries())
        .filteredOn(entry -> entry.problem() != null)
        .containsExactly(
            EntryView.altered(2, "Entry 2 does not match its signature."),
            EntryView.altered(1, "The text \"notes\" of entry 1 does not match its digest."));
    assertRefused("ledger-altered", () -> proofs.inclusion(auditor, TEAM, 2));
    assertRefused("ledger-altered", () -> proofs.export(auditor, TEAM));

    test.asOwner("delete from ledger_entry where TEAM and leaf = 2");
    assertRefused("ledger-altered", () -> proofs.export(auditor, TEAM));
    assertThat(found(Map.of())).containsExactly(4L, 3L, 1L, 0L);
    test.asOwner("delete from ledger_entry where TEAM and leaf > 2");
    assertRefused("ledger-rolled-back", () -> proofs.checkpoint(auditor, TEAM));
    assertThat(found(Map.of())).containsExactly(1L, 0L);
  }

  @Test
  void someoneOutsideTheTeamGetsNothing() {
    Caller outsider = person("An Outsider");
    List<ThrowingCallable> calls =
        List.of(
            () -> browser.list(outsider, TEAM, search(Map.of()), "", 10),
            () -> browser.get(outsider, TEAM, 0),
            () -> browser.csv(outsider, TEAM, search(Map.of()), Spreadsheet.Separator.COMMA),
            () -> proofs.checkpoint(outsider, TEAM),
            () -> proofs.inclusion(outsider, TEAM, 0),
            () -> proofs.consistency(outsider, TEAM, 1),
            () -> proofs.export(outsider, TEAM));
    calls.forEach(call -> assertRefused("team-unknown", call));
  }

  private Caller person(String name) {
    Caller caller = new Caller(test.team().organisation(), UUID.randomUUID());
    test.asOwner(
        "insert into person (id, name, operator) values (?, ?, false)", caller.person(), name);
    return caller;
  }

  private static Search search(Map<String, String> parts) {
    return Search.of(name -> parts.getOrDefault(name, ""));
  }

  private List<Long> found(Map<String, String> parts) {
    return browser.list(auditor, TEAM, search(parts), "", 50).entries().stream()
        .map(EntryView::index)
        .toList();
  }

  private List<CSVRecord> csv(Spreadsheet.Separator separator, char expected) throws IOException {
    String text = new String(bytes(browser.csv(auditor, TEAM, search(Map.of()), separator)), UTF_8);
    assertThat(text).startsWith("\uFEFFindex" + expected).endsWith("\r\n");
    try (CSVParser parser =
        CSVParser.parse(
            text.substring(1),
            CSVFormat.RFC4180.builder().setDelimiter(expected).setHeader().get())) {
      return parser.getRecords();
    }
  }

  private ExportVerification verify(byte[] export) throws IOException {
    TrustedKeys key = TrustedKeys.of(test.call(tx -> test.ledger().verifierKey(tx, test.team())));
    return new ExportVerifier(key, null, true)
        .verify(() -> new ByteArrayInputStream(export), (_, _) -> {});
  }

  private static byte[] bytes(Download download) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    download.writeTo(out);
    return out.toByteArray();
  }

  private static List<Hash> hashes(List<String> proof) {
    return proof.stream().map(hash -> Hash.readBase64(hash, "A hash")).toList();
  }

  private static void assertRefused(String code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
  }
}
