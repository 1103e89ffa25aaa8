package org.countersign.core.team;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads host_key: what ssh-keyscan prints, or public keys without a host's name. */
final class HostKeys {
  private static final Pattern LINE =
      Pattern.compile("(?:[^@\\s]\\S*+\\h++)?((?:ssh|ecdsa|sk)-\\S++)\\h++(\\S++)(?:\\h.*+)?");

  private HostKeys() {}

  static String read(Value value) {
    List<Value> parts = value.node() instanceof Yaml.Sequence ? value.items() : List.of(value);
    List<String> lines =
        parts.stream()
            .flatMap(part -> part.text().lines())
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    if (lines.isEmpty() || !lines.stream().allMatch(HostKeys::isKey)) {
      throw value.bad(
          "needs whole public keys, one in each line, such as \"ssh-ed25519 AAAA…\"",
          "Paste what \"ssh-keyscan HOST\" prints under \"host_key: |\", after comparing it with"
              + " the fingerprint that the host's owner publishes.");
    }
    return String.join("\n", lines);
  }

  private static boolean isKey(String line) {
    Matcher parts = LINE.matcher(line);
    // A second key on the line means that YAML has folded two lines into one.
    if (!parts.matches() || line.indexOf(" AAAA", parts.end(2)) >= 0) {
      return false;
    }
    try {
      return isWhole(Base64.getDecoder().decode(parts.group(2)), parts.group(1));
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }

  // RFC 4253: strings with their lengths in front, the first of which is the key's type.
  private static boolean isWhole(byte[] key, String type) {
    ByteBuffer rest = ByteBuffer.wrap(key);
    int strings = 0;
    while (rest.remaining() >= Integer.BYTES) {
      int length = rest.getInt();
      if (length < 0
          || length > rest.remaining()
          || (strings == 0 && !new String(key, Integer.BYTES, length, ISO_8859_1).equals(type))) {
        return false;
      }
      rest.position(rest.position() + length);
      strings++;
    }
    return strings > 1 && !rest.hasRemaining();
  }
}
