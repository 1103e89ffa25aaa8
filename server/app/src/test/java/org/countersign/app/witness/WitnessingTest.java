package org.countersign.app.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.app.witness.Wire.ask;
import static org.countersign.app.witness.Wire.audit;
import static org.countersign.app.witness.Wire.carry;
import static org.countersign.app.witness.Wire.cosigned;
import static org.countersign.app.witness.Wire.deliver;
import static org.countersign.app.witness.Wire.exchange;
import static org.countersign.app.witness.Wire.keys;
import static org.countersign.app.witness.Wire.leaving;
import static org.countersign.app.witness.Wire.list;
import static org.countersign.app.witness.Wire.pair;
import static org.countersign.app.witness.Wire.witnessKey;
import static org.countersign.app.witness.Wire.write;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Inbox;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.peer.Pairings;
import org.countersign.app.peer.Rotations;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Outbox;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.KeyChanges;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Body;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.InboxItem;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.Cosignature;
import org.countersign.core.witness.Fork;
import org.countersign.core.witness.SignedHead;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WitnessingTest {
  /** No courier runs here, so nothing is sent there. */
  private static final String HTTPS =
      "{\"way\": \"https\", \"address\": \"https://peer.example.org/inbox\"}";

  @TempDir Path folder;
  private Side alder;
  private Side birch;
  private Duration ahead = Duration.ZERO;

  @BeforeEach
  void pairUp() {
    PairedTeams teams = PairedTeams.together(folder);
    alder = teams.alder();
    birch = teams.birch();
  }

  @AfterEach
  void putTheClockBack() {
    TestClock.advance(Thread.currentThread(), ahead.negated());
  }

  @Test
  void evidenceAndExportsCarryTheCosignatureOnceItHasCome() {
    String task = alder.team().ready(TestTeam.BRIEF);
    refuses("not-witnessed", () -> audit(alder, birch, "birch"));
    cosign();
    alder.team().approve(alder.lead(), task);
    alder.team().merged(task);
    assertThat(evidence(task).problems()).singleElement().asString().contains("peer witness ask");

    long size = cosign();
    write(alder, 3);

    assertThat(evidence(task).record().getLast().value())
        .contains("cosigned the first %d entries".formatted(size));
    assertThat(audit(alder, birch).problems())
        .singleElement()
        .asString()
        .contains("ledger export --witness");
    assertThat(audit(alder, birch, "birch").size()).isEqualTo(size);
  }

  @Test
  void theTimerOffersWhatIsNewAndThenRests() {
    alder.setTerms(birch, HTTPS);
    birch.setTerms(alder, HTTPS);
    tick(0);
    exchange(alder, birch);
    assertThat(cosigned(alder, birch)).isEqualTo(list(alder).size());
    assertThat(cosigned(birch, alder)).isEqualTo(list(birch).size());

    write(alder, 1);
    tick(1);
    assertThat(leaving(alder, birch)).as("within the pause").isEmpty();
    tick(5);
    assertThat(leaving(alder, birch)).as("lost").hasSize(1);
    tick(5);
    List<String> again = leaving(alder, birch);
    tick(5);
    assertThat(leaving(alder, birch)).as("the pause has doubled").isEmpty();
    deliver(birch, again);
    exchange(alder, birch);
    assertThat(cosigned(alder, birch)).isEqualTo(list(alder).size());

    assertThat(deliver(birch, again).getFirst().code())
        .as("an entry of the post")
        .isEqualTo("replay");
    tick(600);
    assertThat(leaving(alder, birch)).isEmpty();
    assertThat(leaving(birch, alder)).isEmpty();
  }

  @Test
  void aFileTakesTheCheckpointAlongUntilNothingIsNew() {
    tick(0);
    assertThat(leaving(alder, birch)).isEmpty();
    long size = list(alder).size();
    carry(alder, birch);
    carry(birch, alder);
    carry(alder, birch);
    assertThat(cosigned(alder, birch)).isEqualTo(size);
    assertThat(cosigned(birch, alder)).isPositive();
    assertThat(pair(alder, birch).offeredAt()).isNull();

    ask(alder, birch);
    ask(alder, birch);
    assertThat(leaving(alder, birch)).as("the newer offer takes the older one's place").hasSize(1);
  }

  @Test
  void lostDoubledAndReorderedLinesRaiseNoAlarmAndStallNothing() {
    Random random = new Random(9);
    List<Side> sides = List.of(alder, birch);
    List<List<String>> onTheWay = List.of(new ArrayList<>(), new ArrayList<>());
    for (int step = 0; step < 60; step++) {
      int from = random.nextInt(2);
      Side sender = sides.get(from);
      Side receiver = sides.get(1 - from);
      List<String> lines = onTheWay.get(from);
      if (lines.isEmpty() || random.nextInt(4) == 0) {
        write(sender, random.nextInt(3));
        ask(sender, receiver);
      } else {
        int which = random.nextInt(lines.size());
        String line = random.nextInt(5) == 0 ? lines.get(which) : lines.remove(which);
        if (random.nextInt(5) > 0) {
          deliver(receiver, List.of(line));
        }
      }
      lines.addAll(leaving(sender, receiver));
      onTheWay.get(1 - from).addAll(leaving(receiver, sender));
    }
    cosign();
    assertThat(list(alder).alarms()).isEmpty();
    assertThat(list(birch).alarms()).isEmpty();
  }

  @Test
  void aWitnessThatHasLostItsNewestCheckpointIsFollowedBack() {
    cosign();
    String earlier = pair(birch, alder).theirs().checkpoint();
    write(alder, 4);
    cosign();
    birch.team().asOwner("update witnessed_head set note = ?", earlier);
    write(alder, 1);
    cosign();
    assertThat(list(birch).alarms()).isEmpty();
  }

  @Test
  void itGoesOnAcrossNewKeysThatComeLate() {
    cosign();
    alder.get(KeyChanges.class).rotate(alder.lead(), alder.name(), null);
    List<String> handOver = leaving(alder, birch);
    ask(alder, birch);
    assertThat(deliver(birch, leaving(alder, birch)).getFirst().code())
        .isEqualTo("checkpoint-invalid");
    deliver(birch, handOver);
    birch.get(Rotations.class).rotate(birch.lead(), birch.name());
    exchange(alder, birch);

    cosign();
    assertThat(audit(alder, birch).problems()).isEmpty();
    assertThat(list(birch).alarms()).isEmpty();
  }

  @Test
  void anAlarmStopsCosigningUntilAnApproverSettlesIt() throws IOException {
    long size = cosign();
    List<String> late = otherHead(size);
    deliver(birch, otherHead(size));
    write(alder, 2);
    ask(alder, birch);
    exchange(alder, birch);

    AlarmView found = list(birch).alarms().getFirst();
    assertThat(found)
        .matches(alarm -> alarm.proved() && !alarm.own() && alarm.cause() == Fork.Cause.OTHER_ROOT);
    assertThat(pair(birch, alder).theirs().size()).isEqualTo(size);
    assertThat(list(alder).alarms()).singleElement().matches(AlarmView::own);
    assertThat(inbox(birch, birch.lead()))
        .containsExactly("The ledger of the peer alder has forked.");
    assertThat(inbox(alder, alder.lead())).hasSize(1);
    Caller lead = birch.team().join(TeamRole.LEAD);
    assertThat(inbox(birch, lead)).isEmpty();
    Witnessing witnessing = birch.get(Witnessing.class);
    refuses("role-missing", () -> witnessing.settle(lead, "birch", found.id(), false, "Mine."));
    refuses("fork-unknown", () -> witnessing.file(alder.lead(), "alder", found.id()));
    String reported = list(alder).alarms().getFirst().id();
    refuses("fork-own", () -> witnessing.settle(alder.lead(), "alder", reported, true, "Ours."));
    witnessing.settle(alder.lead(), "alder", reported, false, "We know.");
    ask(alder, birch);
    exchange(alder, birch);
    assertThat(list(alder).alarms()).as("told again").hasSize(1);

    witnessing.settle(birch.lead(), "birch", found.id(), false, "They have their database back.");
    refuses(
        "fork-settled", () -> witnessing.settle(birch.lead(), "birch", found.id(), true, "Again."));
    deliver(birch, late);
    exchange(alder, birch);

    assertThat(list(birch).alarms())
        .singleElement()
        .matches(alarm -> alarm.settled().text().startsWith("They have"));
    assertThat(cosigned(alder, birch)).isEqualTo(list(alder).size());
    assertThat(inbox(birch, birch.lead())).isEmpty();
    Proofs.hold(alder.team());
    Proofs.hold(birch.team());
  }

  @Test
  void aNewHistoryIsCosignedOnlyOnceItIsAccepted() {
    deliver(birch, otherHead(list(alder).size() + 50));
    for (boolean accept : new boolean[] {false, true}) {
      ask(alder, birch);
      exchange(alder, birch);
      AlarmView found = list(birch).openWith("alder").getFirst();
      assertThat(found).matches(alarm -> alarm.proved() && alarm.cause() == Fork.Cause.GONE_BACK);
      assertThat(cosigned(alder, birch)).isZero();
      birch
          .get(Witnessing.class)
          .settle(birch.lead(), "birch", found.id(), accept, "We have talked.");
    }
    cosign();
    assertThat(audit(alder, birch).problems()).isEmpty();

    erase("entry/" + list(birch).alarms().getFirst().settled().entry());
    assertThat(list(birch).alarms().getFirst())
        .matches(alarm -> alarm.accepted() && alarm.settled().text().isEmpty());
  }

  @Test
  void whatTheRightKeyHasNotSignedIsRefusedAndRaisesNothing() {
    long size = cosign();
    SignedHead held = new SignedHead(pair(birch, alder).theirs().checkpoint());
    String forged =
        new Checkpoint(size, Hash.ofLeaf(new byte[0])).sign(SigningKey.generate(held.origin()));
    assertThat(
            deliver(birch, sent(alder, birch, new Body.Checkpoint(forged, size, List.of())))
                .getFirst()
                .code())
        .isEqualTo("checkpoint-invalid");

    SigningKey stranger = SigningKey.generate(witnessKey(birch).name());
    SigningKey real = birch.identity().witnessKey();
    String foreign = held.checkpoint().sign(SigningKey.generate("countersign/other"));
    for (String note :
        List.of(
            "",
            held.note(),
            Cosignature.add(held.note(), stranger, Instant.now()),
            Cosignature.add(held.note(), real, Instant.now()).strip() + "\rFree text.\n",
            Cosignature.add(foreign, real, Instant.now()))) {
      assertThat(deliver(alder, sent(birch, alder, new Body.Cosignature(note))).getFirst().code())
          .isEqualTo("cosignature-invalid");
    }
    assertThat(list(birch).alarms()).isEmpty();
  }

  @Test
  void aWitnessWithEverNewKeysCrowdsNoOtherOutOfAnExport() {
    cosign();
    write(alder, 1);
    alder.locked(team -> {
      String note = alder.get(Ledger.class).published(team.tx(), team.id()).checkpoint();
      for (int i = 0; i < 100; i++) {
        SigningKey key = SigningKey.generate("w".repeat(255));
        new Cosignatures(team.tx(), team.id())
            .keep(
                "cedar",
                new WitnessKey(key.verifierKey()),
                Cosignature.add(note, key, Instant.now()),
                Instant.now());
      }
      return true;
    });
    assertThat(audit(alder, birch, "birch").problems()).isEmpty();
  }

  @Test
  void aLedgerGetsNoFreshStartUnderAnotherPeersName() {
    cosign();
    Side cedar = Side.of(folder, "cedar", false);
    birch.pair(cedar, TermsForm.UNCHANGED);
    birch.team().asOwner("update witnessed_head set peer = 'cedar'");
    ask(alder, birch);
    assertThat(deliver(birch, leaving(alder, birch)).getFirst().code()).isEqualTo("origin-taken");

    birch.get(Pairings.class).revoke(birch.lead(), "birch", "cedar", null, "It is alder.");
    cosign();
  }

  @Test
  void askingNeedsALeadTheTermsAndNoHalt() {
    Caller member = alder.team().join(TeamRole.MEMBER);
    refuses("role-missing", () -> alder.get(Witnessing.class).ask(member, "alder", "birch"));
    birch.setTerms(alder, "{\"witness\": false}");
    refuses("kind-not-allowed", () -> ask(birch, alder));
    alder.team().halt(Halt.Scope.TEAM, "");
    refuses("halted", () -> ask(alder, birch));
  }

  /** Requires that birch cosigns all of alder's ledger, and gives its size. */
  private long cosign() {
    long size = list(alder).size();
    ask(alder, birch);
    exchange(alder, birch);
    assertThat(cosigned(alder, birch)).isEqualTo(size);
    return size;
  }

  private void erase(String target) {
    Erasures erasures = birch.get(Erasures.class);
    String digest = erasures.preview(birch.lead(), "birch", target).digest();
    ClearanceForm form =
        new ClearanceForm(null, Effect.ERASE, target, digest, null, "They asked.", null);
    birch
        .team()
        .allow(birch.lead(), birch.get(Clearances.class).request(birch.lead(), "birch", form).id());
    erasures.erase(birch.lead(), "birch", target);
  }

  private void tick(int minutes) {
    ahead = ahead.plusMinutes(minutes);
    TestClock.advance(Thread.currentThread(), Duration.ofMinutes(minutes));
    Stream.of(alder, birch).forEach(side -> side.get(Offers.class).sendDue(side.id()));
  }

  /** An offer that alder's real key has signed, of a history that its database does not hold. */
  private List<String> otherHead(long size) {
    SigningKey key =
        alder.inTransaction(tx -> alder.get(Ledger.class).published(tx, alder.id()).key());
    String note = new Checkpoint(size, Hash.ofLeaf(new byte[0])).sign(key);
    return sent(alder, birch, new Body.Checkpoint(note, 0, List.of()));
  }

  private static List<String> sent(Side from, Side to, Body body) {
    from.locked(team -> from.get(Outbox.class).queue(team, to.name(), body));
    return leaving(from, to);
  }

  private Verification evidence(String task) {
    String file = alder.get(Tasks.class).evidence(alder.lead(), alder.name(), task);
    return EvidenceVerifier.verify(
        file.getBytes(UTF_8), keys(alder), Set.of(), List.of(witnessKey(birch)));
  }

  private static List<String> inbox(Side side, Caller person) {
    return side.get(Inbox.class).of(person).items().stream().map(InboxItem::title).toList();
  }
}
