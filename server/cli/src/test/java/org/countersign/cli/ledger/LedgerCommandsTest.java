package org.countersign.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.FakeServer;
import org.countersign.cli.ServedTest;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.export.ExportFile;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.signature.SigningKey;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LedgerCommandsTest extends ServedTest {
  private static final String EXPORT = "GET /teams/shop/ledger/export";
  private static final SigningKey KEY = SigningKey.generate("countersign/shop");

  @Test
  void anExportThatIsNotWholeLeavesTheOldFileAndNoOther() throws IOException {
    Path file = cli.write("out/ledger.jsonl", "the last export");
    String whole = export();
    server.on(
        EXPORT,
        whole.substring(0, whole.length() - 9).getBytes(UTF_8),
        "<html>".getBytes(UTF_8),
        whole.getBytes(UTF_8));
    for (int i = 0; i < 2; i++) {
      assertThat(
              cli.run("ledger", "export", "--out", "out/ledger.jsonl", "--json")
                  .exits(3)
                  .errorCode())
          .isEqualTo("export-incomplete");
      assertThat(file).hasContent("the last export");
    }
    cli.run("ledger", "export", "--out", "out/ledger.jsonl").exits(0);
    assertThat(file).hasContent(whole);
    assertThat(file.getParent().toFile().list()).containsExactly("ledger.jsonl");
    for (String target : List.of("out", "nowhere/ledger.jsonl", "-")) {
      assertThat(cli.run("ledger", "export", "--out", target, "--json").exits(2).errorCode())
          .isEqualTo("file-unwritable");
    }
  }

  @Test
  void verifyExitsByItsVerdictAndSaysWhatItChecked() throws IOException {
    cli.write("key", KEY.verifierKey() + "\r\n");
    cli.write("export", export());
    assertThat(cli.run("ledger", "verify", "export", "--key", "key").exits(0).out())
        .contains("has 2 entries", "were not checked", "no older checkpoint");
    assertThat(
            cli.run(
                    "ledger",
                    "verify",
                    "export",
                    "--key",
                    "key",
                    "--signatures",
                    "--since",
                    "export")
                .exits(0)
                .out())
        .contains("were checked too", "extends the older checkpoint of 2 entries");

    String edited = export().replace("approved", "declined");
    cli.write("edited", edited);
    JsonNode verdict =
        cli.run("ledger", "verify", "edited", "--key", "key", "--json").exits(1).json();
    assertThat(verdict.path("valid").asBoolean(true)).isFalse();
    assertThat(verdict.at("/problems/0").asString())
        .isEqualTo("Line 3: Entry 1 does not match its signature.");
    assertThat(
            cli.input(edited.getBytes(UTF_8))
                .run("ledger", "verify", "-", "--key", "key")
                .exits(1)
                .out())
        .contains("give the export as a file");
  }

  @Test
  void aWrongCallOfVerifyIsNoVerdict() throws IOException {
    cli.write("key", KEY.verifierKey().toString());
    cli.write("export", export());
    Map<String, String> codes =
        Map.of(
            "missing --key key", "file-unreadable",
            ". --key key", "file-unreadable",
            "export --key export", "bad-verifier-key",
            "export --key key --since key", "bad-checkpoint",
            "- --key -", "usage");
    codes.forEach((call, code) ->
        assertThat(cli.run(("ledger verify --json " + call).split(" ", -1)).exits(2).errorCode())
            .isEqualTo(code));
  }

  @Test
  void aTextCannotDriveTheTerminalAndAnAlteredEntryIsAFinding() {
    EntryView entry =
        new EntryView(
            7,
            Instant.EPOCH,
            "halt-raised",
            "server",
            "server",
            "authority",
            List.of(new EntryView.Member("reason", "a\u001b[2J\nProblems:", true)),
            null);
    server.on(
        "GET /teams/shop/ledger/entries?limit=50&kind=halt&words=a%26b+c",
        new EntryPage(
            List.of(entry, EntryView.altered(6, "Entry 6 does not match its signature.")), "6"));
    server.on("GET /teams/shop/ledger/entries/7", entry);
    server.on(
        "GET /teams/shop/ledger/entries/7/proof",
        new FakeServer.Problem(409, "refused", "ledger-altered", "It was changed.", ""));

    Cli.Result list = cli.run("ledger", "list", "--kind", "halt", "a&b", "c").exits(1);
    assertThat(list.out()).hasLineCount(3).contains("reason: a\\x1b[2J Problems:", "ALTERED");
    assertThat(list.err()).contains("--after 6");
    assertThat(cli.run("ledger", "show", "7").exits(1).out())
        .contains("a\\x1b[2J\n    Problems:", "It was changed.");
  }

  private static String export() throws IOException {
    List<Entry> entries =
        List.of(
            new Entry.Draft(
                    "authority",
                    "key-created",
                    Instant.EPOCH,
                    "server",
                    Map.of("ledger_key", KEY.verifierKey().toString()))
                .sign(0, null, KEY),
            new Entry.Draft("task:T-1", "approved", Instant.EPOCH, "server", Map.of())
                .sign(1, null, KEY));
    Frontier frontier = new Frontier();
    entries.forEach(entry -> frontier.append(entry.leafHash()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ExportFile.writeHeader(out, new Checkpoint(2, frontier.root()).sign(KEY));
    for (Entry entry : entries) {
      ExportFile.writeEntry(out, entry.bytes());
    }
    return out.toString(UTF_8);
  }
}
