package org.countersign.core.envelope;

import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A message to or from a peer. WOUF carries neither {@code dataClass}, which reads as internal, nor
 * {@code answers}.
 *
 * @param seq from 1, rising for each pair of sender and recipient
 * @param answers the id of the envelope that this one replies to
 */
public record Envelope(
    Dialect dialect,
    String id,
    String from,
    String to,
    long seq,
    Instant at,
    Instant exp,
    DataClass dataClass,
    @Nullable String answers,
    Body body) {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A new envelope, with a random id and the dialect's usual lifetime. */
  public static Envelope of(
      Dialect dialect,
      String from,
      String to,
      long seq,
      Instant now,
      DataClass dataClass,
      @Nullable String answers,
      Body body) {
    byte[] random = new byte[16];
    RANDOM.nextBytes(random);
    String id = HexFormat.of().formatHex(random);
    Instant at = now.truncatedTo(ChronoUnit.SECONDS);
    return new Envelope(
        dialect, id, from, to, seq, at, at.plus(dialect.lifetime()), dataClass, answers, body);
  }

  /** Whether a sender or a recipient can be called so. */
  public static boolean isName(String text) {
    return Header.NAME.matcher(text).matches();
  }

  public Kind kind() {
    return body.kind();
  }

  public Header header() {
    return new Header(dialect, id, kind(), from, to, seq, at, exp, dataClass, answers);
  }
}
