package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Seals and reads envelopes. Each refusal has the code of an {@link EnvelopeFault}. */
public final class Envelopes {
  private Envelopes() {}

  /**
   * The signed line, without a line feed. Refuses what a receiver would refuse for its form.
   *
   * @param recipient to whom the body is encrypted, or null to leave it readable
   */
  public static String seal(Envelope envelope, SigningKey key, @Nullable AgeRecipient recipient) {
    Dialect dialect = envelope.dialect();
    Format format = Format.of(dialect);
    ObjectNode node = format.write(envelope, SshKey.of(key.verifierKey()), recipient);
    node.put(Members.SIG, SshSignature.sign(Members.canonical(node), dialect.namespace(), key));
    String line = format.line(node);
    Sealed.requireAtMost(line.getBytes(UTF_8).length + 1, dialect.maxMailboxBytes());
    format.header(new Members(node)).check(envelope.at());
    return line;
  }

  /** Checks one line and opens it. {@link Sealed#parse} tells beforehand whom it names. */
  public static Opened read(byte[] line, Receiver receiver, Instant now) {
    return Sealed.parse(line).open(receiver, now);
  }
}
