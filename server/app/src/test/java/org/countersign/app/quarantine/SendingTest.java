package org.countersign.app.quarantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.quarantine.Exchange.carry;
import static org.countersign.app.quarantine.Exchange.inbox;
import static org.countersign.app.quarantine.Exchange.send;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.lead.Asker;
import org.countersign.app.memory.Pages;
import org.countersign.app.memory.Remembering;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.quarantine.ThreadView;
import org.countersign.core.request.HaltView;
import org.countersign.core.scan.Verdict;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendingTest {
  private final Threads threads = get(Threads.class);

  @TempDir Path folder;

  private Exchange exchange;
  private Side alder;
  private Side birch;

  @BeforeEach
  void pair() {
    exchange = new Exchange(folder);
    alder = exchange.alder;
    birch = exchange.birch;
  }

  @Test
  void aThreadShowsBothDirectionsWithTheirReceipts() {
    exchange.allow("{\"data_class\": \"confidential\"}");
    String asked =
        send(
            alder,
            "peer",
            "birch",
            "kind",
            "question",
            "text",
            "\uFEFFWhich jar?\r\n",
            "data_class",
            "confidential");
    String question = carry(alder, birch).getFirst();
    refuses("envelope-not-applied", () -> send(birch, "reply_to", question, "text", "Glass."));
    carry(birch, alder);
    exchange.apply(question);
    assertThat(inbox(birch.lead())).containsExactly("answer-peer " + question);
    refuses(
        "class-too-low",
        () -> send(birch, "reply_to", question, "text", "Glass.", "data_class", "internal"));
    refuses(
        "bad-letter", () -> send(birch, "reply_to", question, "text", "Glass.", "peer", "cedar"));
    send(birch, "reply_to", question, "text", "Glass.");
    assertThat(inbox(birch.lead())).isEmpty();

    String answer = carry(birch, alder).getLast();
    get(Quarantine.class).decline(alder.lead(), "alder", answer, "Too short.", null);
    carry(alder, birch);

    assertThat(told(alder, answer))
        .containsExactly(
            "out question confidential [QUEUED, DELIVERED, APPLIED] [Which jar?] null",
            "in answer confidential [HELD, DECLINED] [] Too short.");
    assertThat(told(birch, question))
        .containsExactly(
            "in question confidential [HELD, APPLIED] [Which jar?] null",
            "out answer confidential [QUEUED, DECLINED] [Glass.] Too short.");
    assertThat(
            threads
                .get(Exchange.token(birch.lead()), "birch", question)
                .envelopes()
                .getLast()
                .remark())
        .isNull();
    assertThat(threads.list(alder.lead(), "alder", "").threads())
        .singleElement()
        .extracting(
            ThreadView.ThreadLine::id, ThreadView.ThreadLine::subject, ThreadView.ThreadLine::count)
        .containsExactly(asked, "Which jar?", 2);
  }

  @Test
  void onlyALeadInPersonSendsAndOnlyWhatScannerAndTermsAllow() {
    get(SecretChanges.class).set(alder.lead(), "alder", "WORD", "plain words that open the door");
    Caller member = alder.team().join(TeamRole.MEMBER);
    Letter letter = Exchange.letter("peer", "birch", "kind", "question", "text", "Which jar?");
    Letters letters = get(Letters.class);
    refuses("role-missing", () -> letters.send(member, "alder", letter));
    refuses(
        "scope-missing",
        () -> letters.send(Asker.person(alder.lead(), "alder").caller(), "alder", letter));
    HaltView halt = alder.team().halt(Halt.Scope.TEAM, null);
    refuses("halted", () -> letters.send(alder.lead(), "alder", letter));
    alder.team().retract(halt);
    refuses("secret-in-text", () -> ask("text", "Try plain words that open the door."));
    refuses(TextScans.REFUSED, () -> ask("options", Remembering.injection()));
    refuses("data-class-too-high", () -> ask("data_class", "confidential"));
    refuses(
        "data-class-too-high",
        () -> ask("kind", "brief", "text", "Data class: secret\n" + TestTeam.BRIEF));
    refuses("peer-unknown", () -> ask("peer", "cedar"));
    refuses("bad-letter", () -> ask("text", " \n"));
    refuses("bad-letter", () -> ask("kind", "receipt"));
    refuses("bad-letter", () -> ask("kind", "knowledge"));
    alder.setTerms(birch, "{\"kinds\": [\"question\"]}");
    refuses("kind-not-allowed", () -> ask("kind", "answer"));
    assertThat(threads.envelopes(alder.lead(), "alder", true, "").envelopes()).isEmpty();

    assertThat(ask("text", Remembering.injection(), "false_alarm", "It is a quotation."))
        .isEqualTo("E-1");
    assertThat(exchange.read(carry(alder, birch).getFirst()).envelope().verdict())
        .isEqualTo(Verdict.HALT);
  }

  @Test
  void aPageIsSentWithItsDataClass() {
    Remembering memory = new Remembering(birch.team());
    String page = memory.page("Gelée: how to", "Stir.", DataClass.CONFIDENTIAL);
    refuses("data-class-too-high", () -> send(birch, "peer", "alder", "page", page));
    refuses(
        "class-too-low",
        () -> send(birch, "peer", "alder", "page", page, "data_class", "internal"));
    exchange.pairWouf("{\"data_class\": \"secret\"}");

    EnvelopeView sent = exchange.read(send(birch, "peer", "wouf", "page", page));

    assertThat(sent.envelope().dataClass()).isEqualTo(DataClass.CONFIDENTIAL);
    assertThat(sent.content())
        .extracting(Content.Part::text)
        .containsExactly("Stir.", "gelee-how-to.md");
    get(Pages.class).retire(birch.lead(), "birch", page);
    refuses("bad-letter", () -> send(birch, "peer", "wouf", "page", page));
  }

  /** A question to birch, but for these members. */
  private String ask(Object... members) {
    return send(
        alder,
        Stream.concat(
                Stream.of("peer", "birch", "kind", "question", "text", "Which jar?"),
                Stream.of(members))
            .toArray());
  }

  private List<String> told(Side side, String id) {
    return threads.get(side.lead(), side.name(), id).envelopes().stream()
        .map(view ->
            "%s %s %s %s %s %s"
                .formatted(
                    view.envelope().incoming() ? "in" : "out",
                    view.envelope().kind().word(),
                    view.envelope().dataClass().word(),
                    view.history().stream().map(EnvelopeView.Stage::state).toList(),
                    view.content().stream().map(Content.Part::text).toList(),
                    view.remark()))
        .toList();
  }
}
