package org.countersign.app.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.peer.PairedTeams.terms;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.post.PeerInbox;
import org.countersign.app.task.Services;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.app.team.Teams;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerTerms;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.Changed;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PairingsTest {
  @TempDir Path folder;
  private final Pairings pairings = Services.get(Pairings.class);
  private Side alder;
  private Side birch;

  @BeforeEach
  void twoStrangers() {
    alder = Side.of(folder, "alder", false);
    birch = Side.of(folder, "birch", false);
  }

  @Test
  void aPairingHoldsTheKeysOfTheCardWhoseFingerprintWasCompared() {
    String card = birch.card().card();
    refuses(
        "fingerprint-differs",
        () ->
            pairings.pair(
                alder.lead(),
                "alder",
                card,
                null,
                alder.card().fingerprint(),
                TermsForm.UNCHANGED));
    refuses("peer-is-self", () -> alder.pair(alder, TermsForm.UNCHANGED));
    String typed = birch.card().fingerprint().replace(" ", "").toUpperCase(Locale.ROOT);
    pairings.pair(alder.lead(), "alder", card, null, typed, TermsForm.UNCHANGED);

    Peer peer = alder.peer(birch);
    TeamIdentity own = birch.identity();
    assertThat(peer.ageRecipient()).contains(own.ageKeys().getFirst().recipient());
    assertThat(peer.witnessKey()).contains(new WitnessKey(own.witnessKey().verifierKey()));
    assertThat(peer.ledgerKey().orElseThrow())
        .hasToString(birch.get(Teams.class).ledgerKey(birch.lead(), "birch"));
    refuses(
        "peer-key-taken",
        () -> alder.pairWouf("cedar", birch.card().keys().signing(), TermsForm.UNCHANGED));
    refuses(
        "identity-in-use",
        () -> alder.get(Identities.class).set(alder.lead(), "alder", "elder", null, null));
  }

  @Test
  void pairingAndLooserTermsWaitForASecondPersonAndTighterOnesDoNot() {
    Caller approver = alder.team().join(TeamRole.APPROVER);
    Changed asked = alder.pair(birch, terms("{\"per_hour\": 10}"));

    assertThat(pairings.list(alder.lead(), "alder").peers()).isEmpty();
    assertThat(alder.team().request(asked.request()).summary())
        .contains(birch.card().fingerprint());
    refuses("four-eyes", () -> alder.team().allow(alder.lead(), asked.request()));
    alder.team().allow(approver, asked.request());

    refuses(
        "role-missing",
        () -> pairings.setTerms(approver, "alder", "birch", terms("{\"per_hour\": 20}")));
    Changed looser = alder.setTerms(birch, "{\"per_hour\": 20, \"witness\": false}");
    assertThat(alder.team().request(looser.request()).details())
        .containsExactly("! ~ per_hour: 10 -> 20", "  ~ witness: true -> false");
    assertThat(alder.peer(birch).terms().perHour()).isEqualTo(10);

    assertThat(pairings.setTerms(approver, "alder", "birch", terms("{\"kinds\": [\"answer\"]}")))
        .isEqualTo(Changed.AT_ONCE);
    refuses("request-stale", () -> alder.team().allow(approver, looser.request()));
    alder.team().allow(approver, alder.setTerms(birch, "{\"per_hour\": 20}").request());
    assertThat(alder.peer(birch).terms())
        .extracting(PeerTerms::perHour, PeerTerms::kinds)
        .containsExactly(20, List.of(Kind.ANSWER));

    pairings.revoke(approver, "alder", "birch", null, "The project has ended.");
    refuses(
        "peer-revoked",
        () -> alder.locked(team -> alder.get(Peers.class).require(team.tx(), team.id(), "birch")));
    refuses("peer-revoked", () -> alder.setTerms(birch, "{\"per_hour\": 30}"));
  }

  @Test
  void theAuthorityTakesNoWideningWithoutARequestAndNoHandOverFromAPerson() {
    alder.pair(birch, TermsForm.UNCHANGED);
    Standing standing = alder.locked(LockedTeam::standing);
    String digest = standing.peers().get("birch");
    Map<Terms.Pairing, String> refused =
        Map.of(
            new Terms.Pairing("birch", Terms.Pairing.How.WIDENED, "", "other", digest),
                "approval-needed",
            new Terms.Pairing("cedar", Terms.Pairing.How.NARROWED, "", "other", null),
                "approval-needed",
            new Terms.Pairing("birch", Terms.Pairing.How.HANDED_OVER, "", "other", digest),
                "role-missing");
    refused.forEach((change, code) ->
        assertThat(
                Authority.decide(
                        standing, alder.lead().actor(), new Act.Enact(change, null), Instant.now())
                    .map(Refusal::code))
            .contains(code));
  }

  @Test
  void anEditedRowWidensNothingAndTheAuditNamesIt() {
    alder.pair(birch, TermsForm.UNCHANGED);
    assertThat(alder.get(Audits.class).of(alder.lead(), "alder").findings()).isEmpty();

    assertThat(
            alder
                .team()
                .asOwner(
                    "update frozen set content = replace(content, '\"internal\"', '\"secret\"') where team_id = ? and content like '%per_hour%'",
                    alder.id().team()))
        .isOne();

    refuses("frozen-altered", () -> alder.peer(birch));
    assertThat(alder.get(Audits.class).of(alder.lead(), "alder").findings())
        .anyMatch(finding -> finding.contains("birch"));
  }

  @Test
  void anInternalAddressNeedsAPermitUnlessTheOperatorTypedIt() {
    birch.get(Identities.class).set(birch.lead(), "birch", null, "http://127.0.0.1:9/", null);
    String inbox = birch.card().inbox();
    assertThat(inbox).isEqualTo("http://127.0.0.1:9" + PeerInbox.pathOf(birch.id()));
    refuses("not-permitted", () -> alder.pair(birch, terms("{\"way\": \"https\"}")));

    alder.pair(birch, terms("{\"way\": \"https\", \"address\": \"%s\"}".formatted(inbox)));
    assertThat(alder.get(Permitted.class).of(alder.id().organisation()).services())
        .contains("127.0.0.1:9");
    Caller lead = alder.team().join(TeamRole.LEAD);
    refuses(
        "not-permitted",
        () ->
            pairings.setTerms(
                lead, "alder", "birch", terms("{\"address\": \"http://127.0.0.1:10/in\"}")));
  }

  @Test
  void onlyAnAdminGivesAMailboxASecretAndNeverOneOfTheTeamFile() {
    String mailbox =
        "{\"way\": \"mailbox\", \"address\": \"https://git.example.org/box.git\", \"credential_secret\": \"%s\"}";
    alder
        .team()
        .repository
        .putAll(Map.of("url", "https://git.example.org/app.git", "credential_secret", "GIT_TOKEN"));
    alder.team().apply();
    refuses("secret-taken", () -> alder.pair(birch, terms(mailbox.formatted("GIT_TOKEN"))));

    alder.pair(birch, terms(mailbox.formatted("BOX")));
    alder.get(SecretChanges.class).set(alder.lead(), "alder", "BOX", "a dummy");
    assertThat(alder.get(Secrets.class).credentialOf(alder.id(), alder.peer(birch)))
        .isEqualTo("a dummy");
    Caller lead = alder.team().join(TeamRole.LEAD);
    refuses(
        "role-missing",
        () ->
            pairings.setTerms(
                lead, "alder", "birch", terms("{\"address\": \"https://example.net/box.git\"}")));
  }

  @Test
  void evidenceStillVerifiesAndHoldsNoAddress() {
    alder.pair(birch, terms("{\"way\": \"https\", \"address\": \"https://birch.example.org/in\"}"));
    alder.setTerms(birch, "{\"per_hour\": 1}");
    String task = alder.team().ready(TestTeam.BRIEF);
    alder.team().approve(alder.lead(), task);
    alder.team().merged(task);

    assertThat(
            Json.MAPPER
                .readTree(alder.get(Tasks.class).evidence(alder.lead(), "alder", task))
                .findValuesAsString("entry"))
        .map(entry -> new String(Base64.getDecoder().decode(entry), UTF_8))
        .anyMatch(entry -> entry.contains("peer-changed"))
        .noneMatch(entry -> entry.contains("birch.example.org"));
  }
}
