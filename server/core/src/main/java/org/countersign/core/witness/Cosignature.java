package org.countersign.core.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;

/** C2SP's {@code cosignature/v1}: one more signature line under a checkpoint, with its time. */
public final class Cosignature {
  private static final int BYTES = WitnessKey.ID_BYTES + Long.BYTES + 64;

  private Cosignature() {}

  /** The signed checkpoint with this witness's line after its others. */
  public static String add(String note, SigningKey witness, Instant now) {
    WitnessKey key = new WitnessKey(witness.verifierKey());
    long time = now.getEpochSecond();
    ByteBuffer line =
        ByteBuffer.allocate(BYTES)
            .put(HexFormat.of().parseHex(key.id()))
            .putLong(time)
            .put(witness.sign(message(note, time)));
    return note + start(key) + StrictBase64.encode(line.array()) + "\n";
  }

  /** When this witness cosigned the note. Empty if no line is its, and a wrong line throws. */
  public static Optional<Instant> time(String note, WitnessKey witness) {
    String start = start(witness);
    byte[] id = HexFormat.of().parseHex(witness.id());
    return note.substring(textEnd(note))
        .lines()
        .filter(line -> line.startsWith(start))
        .map(line -> StrictBase64.decode(line.substring(start.length()), "A cosignature"))
        .filter(bytes -> Arrays.equals(id, Arrays.copyOf(bytes, id.length)))
        .findFirst()
        .map(bytes -> verified(note, bytes, witness));
  }

  private static Instant verified(String note, byte[] line, WitnessKey witness) {
    long time = line.length == BYTES ? ByteBuffer.wrap(line).getLong(WitnessKey.ID_BYTES) : 0;
    if (time <= 0
        || time > Instant.MAX.getEpochSecond()
        || !witness
            .key()
            .verifies(
                message(note, time),
                Arrays.copyOfRange(line, WitnessKey.ID_BYTES + Long.BYTES, BYTES))) {
      throw new Unverifiable(
          "The cosignature of the witness %s does not match its checkpoint."
              .formatted(witness.id()));
    }
    return Instant.ofEpochSecond(time);
  }

  private static byte[] message(String note, long time) {
    return ("cosignature/v1\ntime " + time + "\n" + note.substring(0, textEnd(note)))
        .getBytes(UTF_8);
  }

  private static int textEnd(String note) {
    int split = note.lastIndexOf("\n\n");
    if (split < 0) {
      throw new Unverifiable("The checkpoint is not a signed note.");
    }
    return split + 1;
  }

  private static String start(WitnessKey key) {
    return "\u2014 " + key.name() + " ";
  }
}
