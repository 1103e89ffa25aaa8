package org.countersign.app.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.post.Arrivals;
import org.countersign.app.post.ByHand;
import org.countersign.app.post.Outbox;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotationsTest {
  private static final Body NOTE = new Body.Knowledge("note.md", "A note.");

  @TempDir Path folder;
  private Side alder;
  private Side birch;

  @BeforeEach
  void pair() {
    PairedTeams teams = PairedTeams.together(folder);
    alder = teams.alder();
    birch = teams.birch();
  }

  @Test
  void envelopesInFlightSurviveARotationInBothDirections() {
    byte[] signedWithOld = send(birch, alder, NOTE);
    byte[] encryptedToOld = send(alder, birch, NOTE);
    byte[] handOver = rotate(birch);
    byte[] signedWithNew = send(birch, alder, NOTE);

    assertThat(take(alder, signedWithNew).code()).isEqualTo("unknown-key");
    assertThat(take(alder, handOver).outcome()).isEqualTo(Arrival.Outcome.HANDLED);
    assertThat(alder.peer(birch).fingerprint()).isEqualTo(birch.card().fingerprint());
    assertThat(
            List.of(
                take(alder, signedWithNew),
                take(alder, signedWithOld),
                take(birch, encryptedToOld),
                take(birch, send(alder, birch, NOTE))))
        .extracting(Arrival::outcome)
        .containsOnly(Arrival.Outcome.HELD);
  }

  @Test
  void aHandOverByARevokedKeyCountsForNothingBeforeOrAfter() {
    String stolen = birch.card().fingerprint();
    byte[] first = rotate(birch);
    byte[] second = rotate(birch);
    take(alder, first);
    byte[] toTheThief = send(alder, birch, NOTE);

    alder.get(Pairings.class).revoke(alder.lead(), "alder", "birch", stolen, "A backup was lost.");

    assertThat(alder.peer(birch).state(Instant.now())).isEqualTo(Peer.State.KEYLESS);
    assertThat(take(alder, second).code()).isEqualTo("revoked-key");
    refuses("peer-keyless", () -> send(alder, birch, NOTE));
    alder.pair(birch, TermsForm.UNCHANGED);
    assertThat(take(alder, send(birch, alder, NOTE)).outcome()).isEqualTo(Arrival.Outcome.HELD);
    byte[] later = send(alder, birch, NOTE);
    assertThat(alder.get(ByHand.class).export(alder.lead(), "alder", "birch", false).text())
        .contains(new String(later, UTF_8))
        .doesNotContain(new String(toTheThief, UTF_8));
  }

  @Test
  void aNewLedgerKeyIsHandedOverUnderTheSameSigningKey() {
    String line = birch.card().allowedSigners();
    birch.get(KeyChanges.class).rotate(birch.lead(), "birch", null);
    take(alder, newest(birch, Kind.ROTATION));

    assertThat(birch.card().allowedSigners()).isEqualTo(line);
    assertThat(alder.peer(birch).ledgerKeys())
        .hasSize(2)
        .first()
        .hasToString(birch.get(Teams.class).ledgerKey(birch.lead(), "birch"));
  }

  @Test
  void anOldKeyThatIsPutBackIntoItsRowSignsNothing() {
    String row = " where team_id = ? and signs = 'envelopes'";
    byte[] old =
        birch.inTransaction(tx ->
            tx.one(
                "select wrapped from team_key" + row,
                found -> found.getBytes(1),
                birch.id().team()));
    rotate(birch);
    birch.team().asOwner("update team_key set wrapped = ?" + row, old, birch.id().team());

    refuses("team-key-altered", () -> send(birch, alder, NOTE));
  }

  private static byte[] rotate(Side side) {
    side.get(Rotations.class).rotate(side.lead(), side.name());
    return newest(side, Kind.ROTATION);
  }

  private static byte[] send(Side from, Side to, Body body) {
    from.locked(team ->
        from.get(Outbox.class)
            .queue(
                team,
                from.lead().actor(),
                to.name(),
                body,
                DataClass.INTERNAL,
                null,
                Subject.TEAM));
    return newest(from, body.kind());
  }

  private static byte[] newest(Side side, Kind kind) {
    return side.inTransaction(tx ->
        tx.one(
            "select line from envelope where team_id = ? and not incoming and kind = ? order by seq desc",
            row -> row.getString(1).getBytes(UTF_8),
            side.id().team(),
            kind.name()));
  }

  private static Arrival take(Side side, byte[] line) {
    return side.get(Arrivals.class).take(side.id(), Way.HAND, line);
  }
}
