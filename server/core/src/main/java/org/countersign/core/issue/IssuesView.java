package org.countersign.core.issue;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * What a team's forges have brought.
 *
 * @param webhook the webhook's path below the server's address, if a repository has one
 * @param mayDraft whether the viewer may look now, and confirm, drop or repeat a draft
 * @param issues all with an open draft, and the newest others, up to 200
 */
public record IssuesView(
    @Nullable String webhook, boolean mayDraft, List<Source> repositories, List<Line> issues) {

  /**
   * A repository whose forge is asked for issues, or has a webhook.
   *
   * @param problem what the last look ran into
   * @param event the forge's word for its last delivery
   * @param refusedAt when a delivery to the team last had no valid signature
   */
  public record Source(
      String repository,
      String project,
      @Nullable String label,
      @Nullable String webhookSecret,
      @Nullable Instant lookedAt,
      @Nullable String problem,
      @Nullable Instant deliveredAt,
      @Nullable String event,
      @Nullable Instant refusedAt) {}

  /**
   * An issue that had the label.
   *
   * @param url empty if the forge gave none that can be followed
   * @param listed whether it was still open and labelled at the last look
   * @param reason why it is refused
   */
  public record Line(
      String repository,
      long number,
      String url,
      State state,
      boolean listed,
      String objective,
      @Nullable String draft,
      @Nullable String task,
      @Nullable String reason,
      Instant seenAt) {}

  /** That of its draft, if it has one. */
  public enum State implements Named {
    OPEN,
    CONFIRMED,
    DROPPED,
    REFUSED
  }
}
