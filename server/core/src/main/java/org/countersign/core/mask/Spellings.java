package org.countersign.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Json;

/** The texts that give a secret away. {@link Automaton} sees to letter case and white space. */
final class Spellings {
  /** Anything shorter, such as a local model's key "none", is a word of ordinary text. */
  private static final int SHORTEST = 8;

  /** Encodings take twenty times the room, and no key is this long. */
  private static final int LONGEST_ENCODED = 8192;

  private static final Pattern ARMOUR = Pattern.compile("-----(BEGIN|END) [A-Z0-9 ]+-----");

  /** The first line is the same in all OpenSSH keys of one type. */
  private static final String OPENSSH_HEAD = "b3BlbnNzaC1rZXktdjE";

  private static final Pattern QUOTES = Pattern.compile("^[\\s\"']++|[\"'],?$");
  private static final Pattern SPACE = Pattern.compile("[\\s\\x00]");
  private static final HexFormat PERCENT = HexFormat.of().withPrefix("%");

  /** What the usual URL encoders leave as it is, besides letters and digits. */
  private static final List<String> URL_SAFE = List.of("-._~", "-._~/", "-._~!*'()");

  private Spellings() {}

  static List<String> of(String secret) {
    String whole = secret.replace("\ufeff", "").strip();
    String body = ARMOUR.matcher(whole).replaceAll("").strip();
    List<String> parts =
        Stream.concat(
                Stream.of(body),
                body.lines()
                    .map(String::strip)
                    .filter(line -> !line.startsWith(OPENSSH_HEAD))
                    .flatMap(line -> Stream.of(line, valueIn(line))))
            .filter(part -> SPACE.matcher(part).replaceAll("").length() >= SHORTEST)
            .distinct()
            .toList();
    if (whole.length() > LONGEST_ENCODED) {
      return parts;
    }
    return parts.stream()
        .flatMap(part -> Stream.of(Stream.of(part), escaped(part), encoded(part)))
        .flatMap(spellings -> spellings)
        .distinct()
        .toList();
  }

  /** The token of {@code user:token}, or the value of {@code "name": "value"}. */
  private static String valueIn(String line) {
    String token = line.replaceFirst(":(x-oauth-basic)?$", "");
    return QUOTES.matcher(token.substring(token.indexOf(':') + 1)).replaceAll("");
  }

  private static Stream<String> escaped(String part) {
    String quoted = Json.write(part);
    String inJson = quoted.substring(1, quoted.length() - 1);
    return Stream.concat(
        Stream.of(inJson, inJson.replace("/", "\\/"), URLEncoder.encode(part, UTF_8)),
        URL_SAFE.stream().map(safe -> inUrl(part, safe)));
  }

  private static String inUrl(String part, String safe) {
    StringBuilder url = new StringBuilder();
    for (byte b : part.getBytes(UTF_8)) {
      if (b > 0 && (Character.isLetterOrDigit(b) || safe.indexOf(b) >= 0)) {
        url.append((char) b);
      } else {
        url.append('%').append(PERCENT.toHexDigits(b));
      }
    }
    return url.toString();
  }

  private static Stream<String> encoded(String part) {
    byte[] bytes = part.getBytes(UTF_8);
    return Stream.concat(
        Stream.of(HexFormat.of().formatHex(bytes), PERCENT.formatHex(bytes)),
        IntStream.range(0, 3).mapToObj(offset -> inBase64(bytes, offset)));
  }

  /** The characters that the secret alone decides, when it starts at this offset in a group. */
  private static String inBase64(byte[] bytes, int offset) {
    byte[] shifted = new byte[offset + bytes.length];
    System.arraycopy(bytes, 0, shifted, offset, bytes.length);
    return Base64.getEncoder()
        .encodeToString(shifted)
        .substring(Math.ceilDiv(offset * 8, 6), shifted.length * 8 / 6);
  }
}
