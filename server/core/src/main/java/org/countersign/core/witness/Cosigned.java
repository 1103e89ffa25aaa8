package org.countersign.core.witness;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cosigned checkpoint as evidence and exports carry it, beside their own. Nothing else signs it,
 * and it needs nothing else.
 *
 * @param proof in base64, that the larger of the two checkpoints extends the smaller
 */
public record Cosigned(String checkpoint, List<String> proof) {
  public static final String MEMBER = "cosignatures";

  /**
   * What a witness vouches for.
   *
   * @param size how many of the file's ledger's first entries it has seen
   */
  public record Witnessed(String witness, long size, Instant time) {}

  /** For a file whose checkpoint has {@code size} entries. The tree holds both. */
  public static Cosigned of(String note, MerkleTree tree, long size) {
    long cosigned = Checkpoint.claimedBy(note).size();
    List<Hash> proof =
        tree.first(Math.max(size, cosigned)).consistencyProof(Math.min(size, cosigned));
    return new Cosigned(note, proof.stream().map(Hash::base64).toList());
  }

  /** Leaves the file as it is if there are none. */
  public static void addTo(ObjectNode file, List<Cosigned> cosigned) {
    if (!cosigned.isEmpty()) {
      file.set(MEMBER, Json.MAPPER.valueToTree(cosigned));
    }
  }

  /**
   * Requires that the witness has cosigned at least the first {@code needed} entries under the
   * file's own checkpoint, which has been verified. {@code remedy} says how to get such a file.
   */
  public static Witnessed require(StrictJson file, WitnessKey witness, long needed, String remedy) {
    String own = file.text("checkpoint");
    List<StrictJson> carried = file.node().has(MEMBER) ? file.objects(MEMBER) : List.of();
    for (StrictJson item : carried) {
      Cosigned cosigned = new Cosigned(item.text("checkpoint"), item.texts("proof"));
      Instant time = Cosignature.time(cosigned.checkpoint, witness).orElse(null);
      if (time != null) {
        long size = cosigned.sharedWith(own, witness);
        if (size < needed) {
          throw new Unverifiable(
              "The witness %s has cosigned only the first %d entries, and %d are needed. %s"
                  .formatted(witness.id(), size, needed, remedy));
        }
        return new Witnessed(witness.name() + "+" + witness.id(), size, time);
      }
    }
    throw new Unverifiable(
        "The file has no cosignature of the witness %s. %s".formatted(witness.id(), remedy));
  }

  /** How many entries this checkpoint and the other are proved to have in common. */
  private long sharedWith(String other, WitnessKey witness) {
    List<Checkpoint> both =
        Stream.of(checkpoint, other)
            .map(Checkpoint::claimedBy)
            .sorted(Comparator.comparingLong(Checkpoint::size))
            .toList();
    Checkpoint smaller = both.getFirst();
    Checkpoint larger = both.getLast();
    List<Hash> hashes =
        proof.stream()
            .map(hash -> Hash.readBase64(hash, "A part of a cosignature's proof"))
            .toList();
    if (!checkpoint.startsWith(other.substring(0, other.indexOf('\n') + 1))
        || !MerkleProofs.provesConsistency(
            hashes, smaller.size(), smaller.root(), larger.size(), larger.root())) {
      throw new Unverifiable(
          "What the witness %s has cosigned is another ledger, or another version of this one. Keep the file, and ask the witness."
              .formatted(witness.id()));
    }
    return smaller.size();
  }
}
