package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.countersign.core.envelope.EnvelopeFault.BAD_SIGNATURE;
import static org.countersign.core.envelope.EnvelopeFault.OTHER_DIALECT;
import static org.countersign.core.envelope.EnvelopeFault.OTHER_RECIPIENT;
import static org.countersign.core.envelope.EnvelopeFault.REPLAY;
import static org.countersign.core.envelope.EnvelopeFault.REVOKED_KEY;
import static org.countersign.core.envelope.EnvelopeFault.TOO_LARGE;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KEY;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_SENDER;

import java.time.Instant;
import java.util.List;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.Unverifiable;

/** A line that has the shape of an envelope. Until it is opened, what it says is only a claim. */
public final class Sealed {
  private final Members members;
  private final Header header;

  private Sealed(Members members, Header header) {
    this.members = members;
    this.header = header;
  }

  /** Reads one line, with or without its line feed. A refusal is an {@link EnvelopeFault}'s. */
  public static Sealed parse(byte[] line) {
    // The size is judged before the JSON, so at first by what the line seems to be.
    boolean mayBeOurs = new String(line, ISO_8859_1).contains(Dialect.COUNTERSIGN.namespace());
    requireAtMost(line.length, (mayBeOurs ? Dialect.COUNTERSIGN : Dialect.WOUF).maxBytes());
    Members members = Members.parse(line);
    Dialect dialect = CountersignFormat.marks(members) ? Dialect.COUNTERSIGN : Dialect.WOUF;
    requireAtMost(line.length, dialect.maxBytes());
    return new Sealed(members, Format.of(dialect).header(members));
  }

  static void requireAtMost(int bytes, int most) {
    if (bytes > most) {
      throw TOO_LARGE.refusal(
          "The envelope takes %d bytes, and the limit is %d.".formatted(bytes, most));
    }
  }

  public Header header() {
    return header;
  }

  public boolean encrypted() {
    return CountersignFormat.encrypts(members);
  }

  /** Makes every check, in WOUF's order. */
  public Opened open(Receiver receiver, Instant now) {
    Sender sender = sender(receiver);
    SshKey signer = signer(sender);
    header.check(now);
    Envelope envelope = unchecked(receiver.identities());
    requireNew(sender);
    return new Opened(envelope, signer, encrypted());
  }

  /** Makes every check but the body's, for a reader who cannot decrypt it. Returns the signer. */
  public SshKey checkUnopened(Receiver receiver, Instant now) {
    Sender sender = sender(receiver);
    SshKey signer = signer(sender);
    header.check(now);
    requireNew(sender);
    return signer;
  }

  /** The content with no check of signature, time or replay: for a line that was opened before. */
  public Envelope unchecked(List<AgeIdentity> identities) {
    return header.with(Format.of(header.dialect()).body(members, header, identities));
  }

  private Sender sender(Receiver receiver) {
    if (!header.to().equals(receiver.name())) {
      throw OTHER_RECIPIENT.refusal(
          "The envelope is for %s, not for %s.".formatted(header.to(), receiver.name()));
    }
    Sender sender =
        receiver
            .senders()
            .apply(header.from())
            .orElseThrow(() ->
                UNKNOWN_SENDER.refusal(
                    "The envelope is from %s, which is no peer.".formatted(header.from())));
    if (sender.dialect() != header.dialect()) {
      throw OTHER_DIALECT.refusal(
          "The envelope is in the dialect %s, which was not agreed with %s."
              .formatted(header.dialect().word(), header.from()));
    }
    return sender;
  }

  private SshKey signer(Sender sender) {
    SshKey key = members.claimedSigner();
    if (sender.revokedKeys().contains(key)) {
      throw REVOKED_KEY.refusal("The key %s is revoked.".formatted(key.fingerprint()));
    }
    if (!sender.keys().contains(key)) {
      throw UNKNOWN_KEY.refusal(
          "The key %s is not trusted to sign this for %s."
              .formatted(key.fingerprint(), header.from()));
    }
    if (header.dialect() == Dialect.WOUF && !key.isEd25519()) {
      throw UNKNOWN_KEY.refusal(
          "WOUF takes only ssh-ed25519, and this key is %s.".formatted(key.type()));
    }
    try {
      return SshSignature.signer(
          members.text(Members.SIG), members.signedBytes(), header.dialect().namespace());
    } catch (Unverifiable e) {
      throw BAD_SIGNATURE.refusal(e.getMessage());
    }
  }

  private void requireNew(Sender sender) {
    if (sender.seen().test(header.id())) {
      throw REPLAY.refusal("The envelope %s has come before.".formatted(header.id()));
    }
    if (header.dialect() == Dialect.WOUF && header.seq() <= sender.lastSeq()) {
      throw REPLAY.refusal(
          "The envelope has the number %d, and %s has already sent %d."
              .formatted(header.seq(), header.from(), sender.lastSeq()));
    }
  }
}
