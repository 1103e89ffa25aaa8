package org.countersign.core.post;

import org.jspecify.annotations.Nullable;

/** What the API is asked to do with the post. */
public final class PostRequests {
  private PostRequests() {}

  /** Without a peer, it is for all. */
  public record PullMail(@Nullable String peer) {}

  /** With {@code again}, also what has been handed to a WOUF peer before. */
  public record ExportMail(String peer, @Nullable Boolean again) {}

  /** Follows the peer's stopped mailbox again. */
  public record ResumeMailbox(String peer) {}

  /** By its name, such as E-7. */
  public record WithdrawEnvelope(String envelope) {}
}
