package org.countersign.app.quarantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.quarantine.Exchange.inbox;
import static org.countersign.app.quarantine.Exchange.send;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.countersign.app.audit.Proofs;
import org.countersign.app.memory.Memory;
import org.countersign.app.memory.Pages;
import org.countersign.app.memory.Remembering;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.peer.Pairings;
import org.countersign.app.peer.Rotations;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.Exemptions;
import org.countersign.app.scan.TextScans;
import org.countersign.app.task.TestClock;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Body;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.request.HaltView;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Verdict;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuarantineTest {
  private final Quarantine quarantine = get(Quarantine.class);

  @TempDir Path folder;

  private Exchange exchange;
  private Side birch;
  private Remembering memory;

  @BeforeEach
  void pair() {
    exchange = new Exchange(folder);
    birch = exchange.birch;
    memory = new Remembering(birch.team());
  }

  @Test
  void knowledgeBecomesThePeersPageAsItWasShownAndReplacesOnlyThatPeers() throws Exception {
    exchange.allow("{\"data_class\": \"confidential\"}");
    String own = memory.page("jam.md", "Our own recipe.");
    String first =
        exchange.arrive(
            new Body.Knowledge("jam.md", "Stir\u200bslowly, as K-1 says."), DataClass.CONFIDENTIAL);
    EnvelopeView view = exchange.read(first);

    assertThat(view.signer())
        .isEqualTo(SshKey.of(exchange.alder.identity().signingKey().verifierKey()).fingerprint());
    assertThat(view.envelope().verdict()).isEqualTo(Verdict.CONDITIONAL_PASS);
    assertThat(view.hold().findings())
        .extracting(each -> each.rule().word())
        .containsExactly("invisible-character");
    assertThat(view.hold().effects().toString()).contains("a new page", "confidential", "receipt");
    String page = exchange.apply(first);
    assertThat(memory.read(page).content())
        .isEqualTo(
            new PageText(
                "jam.md", "Stir\\u200bslowly, as K-1 says.", DataClass.CONFIDENTIAL, List.of()));
    assertThat(view.content().getFirst().text()).isEqualTo(memory.read(page).content().text());
    assertThat(get(Memory.class).links(birch.lead(), "birch", own).linked()).isEmpty();

    String older = exchange.arrive(new Body.Knowledge("jam.md", "Stir."));
    String newer = exchange.arrive(new Body.Knowledge("jam.md", "Shake."));
    assertThat(exchange.read(newer).hold().effects().getFirst())
        .contains("next version of the page " + page);
    assertThat(exchange.apply(newer)).isEqualTo(page);
    refuses("envelope-outdated", () -> exchange.apply(older));
    exchange.pairWouf("{}");
    birch
        .team()
        .asOwner(
            "update knowledge_page set peer = 'wouf' where organisation_id = ? and number = 1",
            birch.id().organisation());
    assertThat(exchange.apply(exchange.arriveFromWouf(new Body.Knowledge("jam.md", "Boil."))))
        .isNotIn(own, page);

    assertThat(memory.read(own).content().text()).isEqualTo("Our own recipe.");
    assertThat(memory.read(page).content().text()).isEqualTo("Shake.");
    assertThat(memory.read(page).peer()).isEqualTo("alder");
    refuses(
        "page-of-peer",
        () ->
            get(Pages.class)
                .save(
                    birch.lead(),
                    "birch",
                    page,
                    new PageEdit(null, "Ours now.", null, null, 2, null)));
    refuses("page-of-peer", () -> send(birch, "peer", "wouf", "page", page));
    Proofs.hold(birch.team());
  }

  @Test
  void itIsAppliedOnceByALeadInPersonAndNotUnderAHalt() {
    Caller member = birch.team().join(TeamRole.MEMBER);
    String id = exchange.arrive(new Body.Answer(null, "Use pectin."));
    assertThat(inbox(birch.lead())).containsExactly("apply-envelope " + id);
    assertThat(inbox(member)).isEmpty();
    refuses("role-missing", () -> quarantine.apply(member, "birch", id, null));
    refuses("role-missing", () -> quarantine.decline(member, "birch", id, "No.", null));
    refuses(
        "scope-missing", () -> quarantine.apply(Exchange.token(birch.lead()), "birch", id, null));
    refuses(
        "scope-missing",
        () -> quarantine.decline(Exchange.token(birch.lead()), "birch", id, "No.", null));
    HaltView halt = birch.team().halt(Halt.Scope.TEAM, null);
    isBarred("halted", id);
    birch.team().retract(halt);

    List<CompletableFuture<String>> tries =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(() -> exchange.apply(id), Thread::startVirtualThread)
                    .exceptionally(failure -> ((Refusal) failure.getCause()).code()))
            .limit(6)
            .toList();

    assertThat(tries.stream().map(CompletableFuture::join).toList())
        .containsOnlyOnce("K-1")
        .containsOnly("K-1", "envelope-not-held");
    refuses("envelope-not-held", () -> exchange.decline(id, "Too late."));
    assertThat(inbox(birch.lead())).isEmpty();
    birch
        .team()
        .asOwner(
            "update envelope set state = 'HELD' where organisation_id = ? and number = 1",
            birch.id().organisation());
    refuses("envelope-not-held", () -> exchange.apply(id));
    assertThat(memory.find("pectin")).containsExactly("page K-1");
  }

  @Test
  void whatHasLapsedSinceItArrivedCanOnlyBeDeclined() throws Exception {
    String id = exchange.arrive(new Body.Knowledge("jam.md", "Stir."));
    isBarred("bad-page", exchange.arrive(new Body.Knowledge("long.md", "Stir. ".repeat(10_000))));
    isBarred(
        "content-too-long", exchange.arrive(new Body.Question("", "Stir. ".repeat(60_000), "")));

    CompletableFuture.runAsync(
            () -> {
              TestClock.advance(Thread.currentThread(), Duration.ofDays(31));
              isBarred("expired", id);
              assertThat(inbox(birch.lead())).isEmpty();
            },
            Thread::startVirtualThread)
        .get();
    birch.setTerms(exchange.alder, "{\"data_class\": \"public\"}");
    isBarred("data-class-too-high", id);
    birch.setTerms(exchange.alder, "{\"data_class\": \"internal\", \"kinds\": [\"brief\"]}");
    isBarred("kind-not-allowed", id);

    // The peer gets a new key by a new card, so that the old one alone is revoked.
    String oldKey = birch.peer(exchange.alder).fingerprint();
    get(Pairings.class).revoke(birch.lead(), "birch", "alder", oldKey, "It has leaked.");
    isBarred("peer-keyless", id);
    get(Rotations.class).rotate(exchange.alder.lead(), "alder");
    birch.pair(exchange.alder, PairedTeams.terms("{\"kinds\": [\"knowledge\"]}"));
    isBarred("revoked-key", id);
    get(Pairings.class).revoke(birch.lead(), "birch", "alder", null, "It is over.");
    isBarred("peer-revoked", id);

    exchange.decline(id, "It is over.");
    assertThat(exchange.read(id).envelope().state()).isEqualTo(EnvelopeState.DECLINED);
    assertThat(memory.find("stir")).isEmpty();
  }

  @Test
  void whatTheScannerHaltsOnNeedsAnApproversExemption() {
    Caller lead = birch.team().join(TeamRole.LEAD);
    String id = exchange.arrive(new Body.Question("", "Which jam?", Remembering.injection()));

    assertThat(exchange.read(id).envelope().verdict()).isEqualTo(Verdict.HALT);
    assertThat(exchange.read(id).hold().findings()).anyMatch(Finding::halts);
    refuses(TextScans.REFUSED, () -> exchange.apply(id));
    refuses(TextScans.NEEDS_APPROVER, () -> quarantine.apply(lead, "birch", id, null));
    refuses("role-missing", () -> quarantine.apply(lead, "birch", id, "It is a quotation."));
    refuses(TextScans.REFUSED, () -> exchange.decline(id, Remembering.injection() + " Really."));
    refuses("reason-needed", () -> exchange.decline(id, " \n"));

    assertThat(quarantine.apply(birch.lead(), "birch", id, "It is a quotation.").envelope().state())
        .isEqualTo(EnvelopeState.APPLIED);
    assertThat(get(Exemptions.class).list(lead, "birch", false)).hasSize(1);
  }

  @Test
  void aWoufDecisionBindsNobodyAndItsEnvelopesAreThreadedByTask() {
    exchange.pairWouf("{\"data_class\": \"confidential\"}");
    String asked =
        send(
            birch,
            "peer",
            "wouf",
            "kind",
            "question",
            "task",
            "T-4",
            "text",
            "Which jar?",
            "data_class",
            "confidential");
    String decision =
        exchange.arriveFromWouf(
            new Body.Answer(
                "T-4",
                "D-3 2026-12-24 T-4 \u2014 Glass\n  Why: It is clear.\n  Authority: owner\n  Next: Merge it.\n"));
    String verdict = exchange.arriveFromWouf(new Body.Result("t-4", "APPROVE 1234567", null, null));
    String other = exchange.arriveFromWouf(new Body.Question("T-5", "Which lid?", ""));

    assertThat(exchange.read(decision).hold().effects().toString())
        .contains("binds nobody", "WOUF has no receipts");
    PageView page = memory.read(exchange.apply(decision));
    assertThat(page.content().text()).endsWith("Why: It is clear.");
    assertThat(page.content().dataClass()).isEqualTo(DataClass.CONFIDENTIAL);
    assertThat(memory.find("glass")).containsExactly("page " + page.id());
    assertThat(exchange.apply(verdict)).isNull();
    assertThat(get(Threads.class).get(birch.lead(), "birch", verdict).envelopes())
        .extracting(view -> view.envelope().id())
        .containsExactly(asked, decision, verdict);

    get(Pairings.class)
        .setTerms(birch.lead(), "birch", "wouf", PairedTeams.terms("{\"data_class\": \"public\"}"));
    exchange.apply(other);
    String answer = send(birch, "reply_to", other, "text", "A tin one.", "data_class", "public");
    assertThat(exchange.read(answer).envelope().thread()).isEqualTo(other);
    assertThat(exchange.read(answer).content()).contains(new Content.Part("task", "T-5"));
  }

  @Test
  void anErasureLeavesNoWordOfTheContentOrOfTheReason() throws Exception {
    String id = exchange.arrive(new Body.Question("zwetschge", "Which zwetschge?", ""));
    refuses("envelope-open", () -> memory.erase("envelope/" + id));
    exchange.decline(id, "We have no mirabelle.");
    assertThat(memory.tablesWith("mirabelle")).containsExactly("envelope");

    memory.erase("envelope/" + id);

    assertThat(memory.tablesWith("zwetschge")).isEmpty();
    assertThat(memory.tablesWith("mirabelle")).isEmpty();
    assertThat(exchange.read(id).erased()).isTrue();
    assertThat(get(Threads.class).list(birch.lead(), "birch", "").threads()).hasSize(1);
    refuses("nothing-to-erase", () -> memory.erase("envelope/" + id));
    Proofs.hold(birch.team());
  }

  /** The person is told beforehand what applying then says. */
  private void isBarred(String code, String id) {
    assertThat(exchange.read(id).hold().obstacle().code()).isEqualTo(code);
    refuses(code, () -> exchange.apply(id));
  }
}
