package org.countersign.core.threat;

import java.util.Base64;
import java.util.UUID;
import org.countersign.core.Refusal;

/**
 * A piece of a bundle, which is larger than a request may be.
 *
 * @param upload any id that the sender chooses, the same for all pieces
 * @param position from 0
 * @param data at most 1 MiB, in base64
 */
public record BundlePart(UUID upload, int position, String data) {
  public static final int BYTES = 1 << 20;

  public byte[] bytes() {
    if (position >= Bundle.LARGEST / BYTES) {
      throw Refusal.tooLarge(
          "bundle-too-large",
          "A bundle has at most 64 parts of 1 MiB.",
          "Check that it is the right file.");
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(data);
      Documents.require(position >= 0 && bytes.length <= BYTES, "a smaller part");
      return bytes;
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput(
          "bad-bundle",
          "A part is at most 1 MiB in base64, at a position from 0.",
          "Send it again.");
    }
  }
}
