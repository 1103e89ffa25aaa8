package org.countersign.core.notify;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Named;
import org.countersign.core.request.InboxItem.Need;
import org.jspecify.annotations.Nullable;

/**
 * One mail or one event.
 *
 * @param to a person's name, or a webhook's
 * @param need null for a test
 * @param problem why the last attempt failed
 */
public record Sending(
    UUID id,
    Channel channel,
    String to,
    @Nullable Need need,
    @Nullable String team,
    String item,
    State state,
    int attempts,
    String problem,
    Instant createdAt,
    @Nullable Instant nextAttemptAt) {
  /** How it travels. */
  public enum Channel implements Named {
    MAIL,
    WEBHOOK
  }

  /** An obsolete one was not sent, since nothing waited for its recipient any more. */
  public enum State implements Named {
    PENDING,
    SENT,
    FAILED,
    OBSOLETE
  }

  /** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
  public record DeliveryPage(List<Sending> deliveries, @Nullable UUID next) {}
}
