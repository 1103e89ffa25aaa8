package org.countersign.app.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.post.Arrivals;
import org.countersign.app.post.ByHand;
import org.countersign.app.team.KeyChanges;
import org.countersign.core.authority.Authority;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.export.ExportVerifier;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.witness.WitnessKey;
import org.countersign.core.witness.WitnessList;

/** What a test does to a team that witnesses or is witnessed, and the network between two. */
final class Wire {
  private Wire() {}

  /** The ledger's size afterwards. */
  static long write(Side side, long entries) {
    side.locked(team -> {
      for (int i = 0; i < entries; i++) {
        team.ledger()
            .append(
                Chains.ORGANISATION, "noted", Authority.SERVER, Map.of("note", UUID.randomUUID()));
      }
      return true;
    });
    return list(side).size();
  }

  static WitnessList list(Side side) {
    return side.get(Witnessing.class).list(side.lead(), side.name());
  }

  static WitnessList.Pair pair(Side side, Side other) {
    return list(side).with(other.name()).orElseThrow();
  }

  /** How many of the side's entries it has the witness's cosignature for. */
  static long cosigned(Side side, Side witness) {
    WitnessList.Seen seen = pair(side, witness).ours();
    return seen == null ? 0 : seen.size();
  }

  static void ask(Side side, Side witness) {
    side.get(Witnessing.class).ask(side.lead(), side.name(), witness.name());
  }

  /** Takes the lines that have not left yet, without the receipts. They are never sent again. */
  static List<String> leaving(Side from, Side to) {
    return from.inTransaction(tx ->
        tx.list(
            """
            with sent as (update envelope set state = 'DELIVERED' where team_id = ? and peer = ? and state = 'QUEUED' and kind <> 'RECEIPT' returning seq, line)
            select line from sent order by seq
            """,
            row -> row.getString(1),
            from.id().team(),
            to.name()));
  }

  static List<Arrival> deliver(Side to, List<String> lines) {
    return to.get(Arrivals.class)
        .take(to.id(), Way.HAND, lines.stream().map(line -> line.getBytes(UTF_8)).toList());
  }

  /** Carries lines to and fro until both are silent, which they must soon be. */
  static void exchange(Side one, Side other) {
    for (int rounds = 0;
        deliver(other, leaving(one, other)).size() + deliver(one, leaving(other, one)).size() > 0;
        rounds++) {
      assertThat(rounds).isLessThan(5);
    }
  }

  /** A file, as a lead writes it and the peer takes it. */
  static void carry(Side from, Side to) {
    deliver(
        to,
        from.get(ByHand.class)
            .export(from.lead(), from.name(), to.name(), false)
            .text()
            .lines()
            .toList());
  }

  /** What an auditor who demands the witness makes of the side's export. */
  static ExportVerification audit(Side side, Side witness, String... asFarAs) {
    try {
      ByteArrayOutputStream export = new ByteArrayOutputStream();
      side.get(LedgerProofs.class)
          .export(side.lead(), side.name(), List.of(asFarAs))
          .writeTo(export);
      return new ExportVerifier(keys(side), null, true, List.of(witnessKey(witness)))
          .verify(() -> new ByteArrayInputStream(export.toByteArray()), (_, _) -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static TrustedKeys keys(Side side) {
    return TrustedKeys.parse(
        String.join("\n", side.get(KeyChanges.class).trusted(side.lead(), side.name())));
  }

  static WitnessKey witnessKey(Side side) {
    return WitnessKey.parse(list(side).key());
  }
}
