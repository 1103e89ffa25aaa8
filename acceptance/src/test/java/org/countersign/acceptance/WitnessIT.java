package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.interfaces.EdECPrivateKey;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Base64;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.witness.SignedHead;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cosignatures over the real inbox, and an alarm on the command line and in Chromium. */
@Slow
class WitnessIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final SampleTeam alder = new SampleTeam(installation).apply();
  private final SampleTeam birch = new SampleTeam(installation).apply();

  /** Or their timers would go on for the other tests. */
  @AfterEach
  void part() {
    alder.cli("peer", "revoke", birch.name, "--reason", "The test has ended.").exits(0);
    birch.cli("peer", "revoke", alder.name, "--reason", "The test has ended.").exits(0);
  }

  @Test
  void anAuditorDemandsTheCosignature() {
    alder.pairWith(birch);
    String witness = birch.cli("peer", "witness", "key").exits(0).json().path("key").asString();
    String witnessFile =
        SampleTeam.write(birch.folder().resolve("witness"), "\uFEFF\r\n" + witness + "\r\n")
            .toString();
    String task = alder.approve(alder.run(SampleTeam.BRIEF)).id();
    String key = alder.key().toString();
    assertThat(
            installation
                .cli("verify", alder.evidence(task).toString(), "--key", key, "--witness", witness)
                .exits(1)
                .out())
        .contains("peer witness ask");

    overHttp(alder, birch);
    overHttp(birch, alder);
    alder.cli("peer", "witness", "ask", birch.name, "--wait").exits(0);

    String evidence = alder.evidence(task).toString();
    assertThat(
            installation
                .cli("verify", evidence, "--key", key, "--witness", witnessFile)
                .exits(0)
                .out())
        .contains("Witness: ");
    installation.cli("verify", evidence, "--key", key, "--witness", key).exits(2);
    String export = alder.folder().resolve("ledger.jsonl").toString();
    alder.cli("peer", "set", birch.name, "--per-hour", "5").exits(0);
    alder.cli("ledger", "export", "--witness", birch.name, "--out", export).exits(0);
    installation.cli("ledger", "verify", export, "--key", key, "--witness", witness).exits(0);
  }

  @Test
  void anApproverFindsTheAlarmInTheInboxChecksItAndSettlesIt() throws Exception {
    PrivateKey ledgerKey = keyInAFile();
    alder.pairWith(birch);
    alder.carryTo(birch);
    SignedHead held =
        new SignedHead(
            installation
                .cli("peer", "witness", "checkpoint", alder.name, "--team", birch.name)
                .exits(0)
                .out());
    SigningKey key =
        SigningKey.fromSeed(held.origin(), ((EdECPrivateKey) ledgerKey).getBytes().orElseThrow());
    hold(held, new Checkpoint(held.size() + 40, Hash.ofLeaf(new byte[0])).sign(key));
    birch.carryTo(alder);
    alder.cli("peer", "witness", "ask", birch.name).exits(0);
    for (int rounds = 0; rounds < 2; rounds++) {
      alder.carryTo(birch);
      birch.carryTo(alder);
    }
    assertThat(alder.cli("peer", "fork", "list").exits(1).json().at("/alarms/0/own").asBoolean())
        .isTrue();

    Visitor approver = CHROMIUM.signIn("/teams/" + birch.name);
    approver.openFromInbox("The ledger of the peer %s has forked.".formatted(alder.name));
    assertThat(approver.find(".notice.bad")).containsText("The ledger has gone back");
    Path fork = approver.download("Download both checkpoints", birch.folder());
    installation
        .cli("peer", "fork", "verify", fork.toString(), "--key", alder.key().toString())
        .exits(0);
    installation
        .cli("peer", "fork", "verify", fork.toString(), "--key", birch.key().toString())
        .exits(1);

    approver
        .press("Settle the alarm")
        .fill("Reason", "They lost a disk.")
        .tick("Accept the peer's new history", true);
    approver.confirm("Settle");
    assertThat(approver.panel("Witnessing")).containsText("New history accepted");
    approver.press("Ask for a cosignature");
    assertThat(approver.panel("Witnessing")).containsText("Asked, with no cosignature yet");
    String id = birch.cli("peer", "fork", "list").exits(0).json().at("/alarms/0/id").asString();
    Path again = birch.folder().resolve("again.json");
    birch.cli("peer", "fork", "export", id, "--out", again.toString()).exits(0);
    assertThat(again).hasSameTextualContentAs(fork);
    String reported = alder.cli("peer", "fork", "list").json().at("/alarms/0/id").asString();
    alder.cli("peer", "fork", "settle", reported, "--reason", "We lost a disk.").exits(0);
  }

  private void overHttp(SampleTeam from, SampleTeam to) {
    String inbox =
        installation.url()
            + to.cli("envelope", "outbox").exits(0).json().path("inbox_path").asString();
    from.cli("peer", "set", to.name, "--way", "https", "--address", inbox).exits(0);
  }

  /** Gives alder a ledger key that the test can sign with too. */
  private PrivateKey keyInAFile() throws Exception {
    PrivateKey key = KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPrivate();
    Path sources = installation.home().keySources();
    SampleTeam.write(
        sources.resolve(alder.name + ".pem"),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted("PRIVATE KEY", Base64.getEncoder().encodeToString(key.getEncoded())));
    SampleTeam.write(
        sources.resolve(alder.name + ".properties"), "file=%s.pem\n".formatted(alder.name));
    alder.cli("ledger", "key", "rotate", "--from", alder.name).exits(0);
    return key;
  }

  /** As if the witness had cosigned this note. A real restore is in RestoredDatabaseTest. */
  private void hold(SignedHead held, String note) throws SQLException {
    DatabaseSettings settings = DatabaseSettings.of(installation.home());
    try (Connection owner =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        PreparedStatement update =
            owner.prepareStatement(
                """
                select set_config('app.tenant', organisation_id::text, false) from directory.federating where 'countersign/' || team_id = ?;
                update countersign.witnessed_head set note = ? where origin = ?
                """)) {
      update.setString(1, held.origin());
      update.setString(2, note);
      update.setString(3, held.origin());
      update.execute();
    }
  }
}
