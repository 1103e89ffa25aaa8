package org.countersign.core.quarantine;

import java.time.Instant;
import java.util.List;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.scan.Finding;
import org.jspecify.annotations.Nullable;

/**
 * An envelope as a person reads it.
 *
 * @param signedId the id by which the peer knows it
 * @param signer the fingerprint of the key that signed it
 * @param content empty if it is erased or withheld
 * @param withheld whether the content is kept from this reader or this place, since nobody has
 *     applied it
 * @param remark why it was declined or has not arrived
 * @param history oldest first, with the peer's receipts
 * @param hold while it waits for a person
 */
public record EnvelopeView(
    String team,
    EnvelopeLine envelope,
    String signedId,
    Dialect dialect,
    String signer,
    boolean encrypted,
    List<Content.Part> content,
    boolean erased,
    boolean withheld,
    @Nullable String remark,
    List<Stage> history,
    @Nullable Hold hold) {

  /** A state that it has reached, and the entry that says so. {@code by} names a person. */
  public record Stage(EnvelopeState state, @Nullable String by, Instant at, long entry) {}

  /**
   * What a person weighs.
   *
   * @param findings those that no exemption covers
   * @param effects a sentence for each thing that applying does
   * @param obstacle why it cannot be applied now, whoever asks
   * @param mayDecide a hint for what to show
   */
  public record Hold(
      List<Finding> findings,
      List<String> effects,
      @Nullable Obstacle obstacle,
      boolean mayDecide) {}

  /** The refusal that applying would meet. */
  public record Obstacle(String code, String reason, String remedy) {}
}
