package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * Names a finding without giving its text away. The plain hash of a password or a card number
 * would: one could try them all. So without a key only random values are hashed, and any other
 * finding is named by its place among those of its rule.
 */
final class Fingerprints {
  private static final int BYTES = 16;

  private final byte @Nullable [] key;

  Fingerprints(byte @Nullable [] key) {
    this.key = key;
  }

  String of(String path, Rule rule, String place, String value, String around) {
    if (key == null) {
      return digest(path, rule.word(), rule.kind == Rule.Kind.TOKEN ? value : place);
    }
    byte[] message = joined(path, rule.word(), value, around);
    HMac mac = new HMac(new SHA256Digest());
    mac.init(new KeyParameter(key));
    mac.update(message, 0, message.length);
    byte[] code = new byte[mac.getMacSize()];
    mac.doFinal(code, 0);
    return HexFormat.of().formatHex(code, 0, BYTES);
  }

  static String digest(Object... parts) {
    return HexFormat.of().formatHex(Sha256.of(joined(parts)), 0, BYTES);
  }

  private static byte[] joined(Object... parts) {
    return Arrays.stream(parts)
        .map(String::valueOf)
        .collect(Collectors.joining("\0"))
        .getBytes(UTF_8);
  }
}
