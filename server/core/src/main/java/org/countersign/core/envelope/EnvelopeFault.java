package org.countersign.core.envelope;

import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.Refusal;

/** Why an envelope is refused. Its word is the code of the {@link Refusal}. */
public enum EnvelopeFault implements Named {
  TOO_LARGE("Send less in one envelope."),
  MALFORMED("Ask the sender for the envelope exactly as it was written."),
  KEY_SHAPE("Take it out, or break it up with a space or a hyphen."),
  UNPRINTABLE("Take the character out, or put a plain space in its place."),
  UNKNOWN_KIND("Agree with the peer on what each side's release can read."),
  OTHER_RECIPIENT("Give it to the team that it names."),
  UNKNOWN_SENDER("Pair with the sender first."),
  OTHER_DIALECT("Pair again, in the dialect that the peer speaks."),
  UNKNOWN_KEY("Compare the fingerprint with the sender by another way."),
  REVOKED_KEY("Ask the sender to send it again under a new key."),
  BAD_SIGNATURE("Ask the sender for the envelope exactly as it was written."),
  FUTURE_DATE("Check the clocks on both sides."),
  BAD_LIFETIME("Ask the sender to send it again."),
  EXPIRED("Ask the sender to send it again."),
  UNDECRYPTABLE("Give the sender your current card."),
  BORROWED_BODY("Ask the signer where the content came from."),
  BAD_BODY("Correct the content and send it again."),
  REPLAY("If it is meant anew, ask the sender to send it again."),
  NOT_FOR_WOUF("Say it in a brief, a verdict, a question, an answer or knowledge.");

  private final String remedy;

  EnvelopeFault(String remedy) {
    this.remedy = remedy;
  }

  public static Optional<EnvelopeFault> of(Refusal refusal) {
    return Named.parse(EnvelopeFault.class, refusal.code());
  }

  public Refusal refusal(String reason) {
    return this == TOO_LARGE
        ? Refusal.tooLarge(word(), reason, remedy)
        : Refusal.refused(word(), reason, remedy);
  }
}
