package org.countersign.core.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.bouncycastle.util.Arrays;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * The public key of a witness: C2SP's Ed25519 cosigner key, of the type 0x04. A cosignature does
 * not cover the witness's name, so each witness needs a key of its own.
 */
public record WitnessKey(VerifierKey key) {
  static final int ID_BYTES = 4;
  private static final byte COSIGNATURE_V1 = 4;

  /** Reads what {@link #toString} wrote, with any white space around it. */
  public static WitnessKey parse(String text) {
    String[] parts = text.replace('\uFEFF', ' ').strip().split("\\+", 3);
    if (parts.length != 3) {
      throw notAKey("This is not a witness key: it does not have the form name+id+key.");
    }
    WitnessKey parsed;
    try {
      byte[] typed = StrictBase64.decode(parts[2], "The key");
      if (typed.length == 0 || typed[0] != COSIGNATURE_V1) {
        throw notAKey("This is not a witness key, but a key of another type, such as a ledger's.");
      }
      parsed = new WitnessKey(VerifierKey.of(parts[0], Arrays.copyOfRange(typed, 1, typed.length)));
    } catch (Unverifiable | IllegalArgumentException e) {
      throw notAKey("This is not a witness key: it holds no name and Ed25519 public key.");
    }
    if (!parsed.id().equalsIgnoreCase(parts[1])) {
      throw notAKey("This is not a witness key: its id does not fit its name and key.");
    }
    return parsed;
  }

  public String name() {
    return key.name();
  }

  /** Eight hex digits that tell keys apart. They prove nothing. */
  public String id() {
    return HexFormat.of()
        .formatHex(Sha256.of((name() + "\n").getBytes(UTF_8), typed()), 0, ID_BYTES);
  }

  @Override
  public String toString() {
    return name() + "+" + id() + "+" + StrictBase64.encode(typed());
  }

  private byte[] typed() {
    return Arrays.prepend(key.bytes(), COSIGNATURE_V1);
  }

  private static Refusal notAKey(String reason) {
    return Refusal.badInput(
        "bad-witness-key",
        reason,
        "Use the one line that `countersign peer witness key` prints for the witness's team.");
  }
}
