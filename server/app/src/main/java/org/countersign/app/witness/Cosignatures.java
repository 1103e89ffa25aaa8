package org.countersign.app.witness;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.text.Printable;
import org.countersign.core.witness.Cosigned;
import org.countersign.core.witness.SignedHead;
import org.countersign.core.witness.WitnessKey;
import org.countersign.core.witness.WitnessList;

/** The cosignatures that a team has got for its own ledger. */
public record Cosignatures(Tx tx, TeamId team) {
  /** A peer makes new keys at will, and must not fill a file with them. */
  private static final int KEYS_OF_A_PEER = 5;

  /** For a file whose checkpoint covers the first {@code size} entries. Largest first. */
  public List<Cosigned> carried(PublishedLedger ledger, long size) {
    return tx
        .list(
            """
            select note from (
              select note, size, peer, row_number() over (partition by peer order by size desc, cosigned_at desc) as place
              from cosignature where team_id = ? and size <= ?) ranked
            where place <= ? order by size desc, peer
            """,
            row -> row.getString(1),
            team.team(),
            ledger.size(),
            KEYS_OF_A_PEER)
        .stream()
        .map(note -> ledger.fromTree(tree -> Cosigned.of(note, tree, size)))
        .toList();
  }

  /** The newest checkpoint whose entries each of these peers has cosigned. */
  public String commonTo(List<String> peers) {
    return peers.stream()
        .map(peer ->
            newest(peer)
                .orElseThrow(() ->
                    Refusal.refused(
                        "not-witnessed",
                        "No peer %s has cosigned the ledger yet.".formatted(Printable.quoted(peer)),
                        "Ask it with `countersign peer witness ask`.")))
        .min(Comparator.comparingLong(WitnessList.Seen::size))
        .map(seen -> SignedHead.under(seen.checkpoint()).note())
        .orElseThrow();
  }

  Optional<WitnessList.Seen> newest(String peer) {
    return tx.first(
        "select size, cosigned_at, note from cosignature where team_id = ? and peer = ? order by size desc, cosigned_at desc limit 1",
        row ->
            new WitnessList.Seen(
                row.getLong(1),
                row.getObject(2, OffsetDateTime.class).toInstant(),
                row.getString(3)),
        team.team(),
        Printable.storable(peer));
  }

  /** 0 if this key has cosigned nothing. */
  long size(String peer, WitnessKey key) {
    return tx.first(
            "select size from cosignature where team_id = ? and peer = ? and witness_key = ?",
            row -> row.getLong(1),
            team.team(),
            peer,
            key.toString())
        .orElse(0L);
  }

  /** A late one changes nothing. */
  void keep(String peer, WitnessKey key, String note, Instant time) {
    tx.update(
        """
        insert into cosignature (team_id, peer, witness_key, size, note, cosigned_at) values (?, ?, ?, ?, ?, ?)
        on conflict (organisation_id, team_id, peer, witness_key) do update
        set (size, note, cosigned_at) = (excluded.size, excluded.note, excluded.cosigned_at)
        where cosignature.size < excluded.size
        """,
        team.team(),
        peer,
        key.toString(),
        Checkpoint.claimedBy(note).size(),
        note,
        time);
  }
}
