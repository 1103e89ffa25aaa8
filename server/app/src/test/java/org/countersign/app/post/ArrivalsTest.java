package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.post.EnvelopeState.APPLIED;
import static org.countersign.core.post.EnvelopeState.DECLINED;
import static org.countersign.core.post.EnvelopeState.DELIVERED;
import static org.countersign.core.post.EnvelopeState.FAILED;
import static org.countersign.core.post.EnvelopeState.QUEUED;
import static org.countersign.core.post.EnvelopeState.REFUSED;
import static org.countersign.core.post.EnvelopeState.SENT;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.countersign.app.audit.Audits;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.peer.Pairings;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Tally;
import org.countersign.core.request.HaltView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
  @TempDir Path folder;
  private PostOffice alder;
  private PostOffice birch;

  @BeforeEach
  void pair() {
    PairedTeams pair = PairedTeams.together(folder);
    alder = PostOffice.quiet(pair.alder(), pair.birch());
    birch = PostOffice.quiet(pair.birch(), pair.alder());
  }

  @Test
  void aFileGoesThereEncryptedAndItsReceiptsComeBack() {
    StoredEnvelope first = alder.send("birch", "Orders are paged.");
    alder.send("birch", "Invoices are not.");
    String file = alder.export("birch");
    assertThat(file).hasLineCount(2).doesNotContain("Orders");
    assertThat(alder.states(false)).containsExactly(SENT, SENT);

    byte[] fromWindows =
        ("\ufeff\r\n" + file.replace("\n", "\r\n\r\n")).getBytes(StandardCharsets.UTF_16LE);
    assertThat(birch.importFile(fromWindows).held()).containsExactly("E-1", "E-2");
    String delivered = birch.export("alder");
    assertThat(alder.importFile(delivered).handled()).isEqualTo(2);
    assertThat(alder.states(false)).containsExactly(DELIVERED, DELIVERED);
    assertThat(alder.export("birch")).isEmpty();

    birch.apply("E-1");
    birch.decline("E-2");
    alder.importFile(birch.export("alder"));
    assertThat(alder.importFile(delivered).doubled()).as("the overtaken receipts").isEqualTo(2);
    assertThat(alder.states(false)).containsExactly(APPLIED, DECLINED);
    assertThat(alder.view().envelopes().getFirst().remark()).isEqualTo("Not now.");
    assertThat(alder.kinds(first.chain()))
        .containsExactly(
            "envelope-queued", "envelope-sent", "envelope-delivered", "envelope-applied");
    for (Side side : List.of(alder.side(), birch.side())) {
      assertThat(side.get(Audits.class).of(side.lead(), side.name()).findings()).isEmpty();
    }
  }

  @Test
  void whatWasForARevokedPeerDoesNotGoToTheNextOfItsName() throws IOException {
    alder.terms("birch", "{\"encrypted\": false}");
    alder.send("birch", "Sent, and not confirmed.");
    alder.export("birch");
    alder.send("birch", "Queued.");
    Side own = alder.side();
    own.get(Pairings.class).revoke(own.lead(), "alder", "birch", null, "It has closed.");
    own.pair(
        Side.of(Files.createDirectory(folder.resolve("other")), "birch", false),
        PairedTeams.terms("{\"encrypted\": false, \"witness\": false}"));
    assertThat(alder.export("birch")).isEmpty();
    assertThat(alder.states(false)).containsExactly(FAILED, FAILED);
  }

  @Test
  void theTermsRefuseByNameAndTheSenderIsTold() {
    alder.terms("birch", "{\"data_class\": \"secret\"}");
    refuses(
        "kind-not-allowed",
        () -> {
          alder.terms("birch", "{\"kinds\": [\"brief\"]}");
          alder.send("birch", "Not a brief.");
        });
    alder.terms("birch", "{\"kinds\": [\"knowledge\"]}");
    byte[] secret = alder.line(alder.send("birch", "Hush.", DataClass.SECRET, Subject.TEAM));
    assertThat(birch.take(secret).code()).isEqualTo("data-class-too-high");
    birch.terms("alder", "{\"kinds\": [\"brief\"]}");
    assertThat(birch.take(alder.line(alder.send("birch", "A page."))).code())
        .isEqualTo("kind-not-allowed");

    assertThat(birch.count("envelope where incoming and (line is not null or body is not null)"))
        .isZero();
    alder.importFile(birch.export("alder"));
    assertThat(alder.view().envelopes())
        .extracting(OutboxView.Outgoing::state, OutboxView.Outgoing::remark)
        .containsExactly(tuple(REFUSED, "kind-not-allowed"), tuple(REFUSED, "data-class-too-high"));
  }

  @Test
  void rateAndExpiryRefuseByName() {
    birch.terms("alder", "{\"per_hour\": 1, \"expires\": \"40d\"}");
    birch.take(alder.line(alder.send("birch", "One.")));
    byte[] second = alder.line(alder.send("birch", "Two."));
    assertThat(birch.take(second).code()).isEqualTo("peer-rate-exceeded");
    PostOffice.later(
        Duration.ofDays(31), () -> assertThat(birch.take(second).code()).isEqualTo("expired"));
    PostOffice.later(
        Duration.ofMinutes(61), () -> assertThat(birch.take(second).name()).isEqualTo("E-2"));
    PostOffice.later(
        Duration.ofDays(41),
        () ->
            assertThat(birch.take(alder.line(alder.send("birch", "Three."))).code())
                .isEqualTo("peer-expired"));
    assertThat(birch.view().refusals())
        .extracting(OutboxView.RefusalCount::peer, OutboxView.RefusalCount::code)
        .containsExactly(
            tuple("alder", "peer-expired"),
            tuple("alder", "expired"),
            tuple("alder", "peer-rate-exceeded"));
  }

  @Test
  void aStrangerAtTheInboxFillsNothingAndLearnsNoPeer() {
    String line = new String(alder.line(alder.send("birch", "A page.")), UTF_8);
    long entries = birch.count("ledger_entry");
    for (int i = 0; i < 20; i++) {
      assertThat(birch.atInbox(("junk " + i).getBytes(UTF_8)).refusal()).isEqualTo("malformed");
      assertThat(birch.atInbox(line.replace("\"alder\"", "\"stranger-" + i + "\"").getBytes(UTF_8)))
          .isEqualTo(new PeerInbox.Answer(409, "unknown-key"));
    }
    assertThat(birch.atInbox(new byte[13 << 20])).isEqualTo(new PeerInbox.Answer(413, "too-large"));

    // A midnight in between doubles them.
    assertThat(birch.count("ledger_entry") - entries).isBetween(3L, 5L);
    assertThat(birch.view().refusals())
        .hasSizeBetween(3, 5)
        .allSatisfy(count -> assertThat(count.peer()).isNull())
        .extracting(OutboxView.RefusalCount::code)
        .containsOnly("malformed", "unknown-sender", "too-large");
    assertThat(birch.view().refusals().stream().mapToLong(OutboxView.RefusalCount::times).sum())
        .isEqualTo(41);
    assertThat(birch.count("envelope")).isZero();
  }

  @Test
  void aHandlersRefusalUndoesItsLineAndNoOther() {
    alder.send("birch", "Before.");
    alder
        .side()
        .locked(team ->
            alder.side().get(Outbox.class).queue(team, "birch", new Body.Rotation("no card")));
    alder.send("birch", "After.");
    Tally tally = birch.importFile(alder.export("birch"));
    assertThat(tally.held()).containsExactly("E-1", "E-2");
    assertThat(tally.refusals())
        .extracting(Tally.Refused::line, Tally.Refused::code)
        .containsExactly(tuple(2, "card-invalid"));
    assertThat(birch.count("envelope where incoming")).isEqualTo(2);
  }

  @Test
  void aHaltKeepsBackWhatItCoversAndStillLetsEnvelopesBeHeld() {
    byte[] fromBirch = birch.line(birch.send("alder", "To a halted team."));
    alder.send("birch", "Of the repository.", DataClass.INTERNAL, Subject.ofRepository("app"));
    alder.send("birch", "Of the team.");
    TestTeam team = alder.side().team();
    HaltView narrow = team.halt(Halt.Scope.REPOSITORY, "app");
    assertThat(alder.export("birch")).hasLineCount(1);
    assertThat(alder.states(false)).containsExactly(QUEUED, SENT);
    assertThat(alder.view().envelopes().getLast().remark()).contains(narrow.id());

    team.halt(Halt.Scope.TEAM, null);
    refuses("halted", () -> alder.export("birch"));
    assertThat(alder.take(fromBirch).outcome()).isEqualTo(Arrival.Outcome.HELD);
    alder.side().get(Post.class).withdraw(alder.side().lead(), "alder", "E-1");
    assertThat(alder.states(false)).containsExactly(FAILED, SENT);
  }

  @Test
  void whatGetsNoReceiptFailsAtItsExpiry() {
    alder.send("birch", "Lost.");
    alder.export("birch");
    Runnable tidy = () -> alder.side().get(Courier.class).tidy(alder.side().id());
    PostOffice.later(Duration.ofDays(29), tidy);
    assertThat(alder.states(false)).containsExactly(SENT);
    PostOffice.later(Duration.ofDays(31), tidy);
    assertThat(alder.states(false)).containsExactly(FAILED);
  }

  @Test
  void anEditedRowIsNotAppliedAndNoneIsAppliedTwice() {
    alder.send("birch", "True.");
    alder.send("birch", "Also true.");
    birch.importFile(alder.export("birch"));
    birch.apply("E-1");
    birch
        .side()
        .team()
        .asOwner(
            "update envelope set state = 'HELD', body = replace(body, 'Also', 'Not') where incoming");
    refuses("envelope-not-held", () -> birch.apply("E-1"));
    refuses("envelope-altered", () -> birch.apply("E-2"));
  }
}
