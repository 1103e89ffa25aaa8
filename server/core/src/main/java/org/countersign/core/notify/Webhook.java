package org.countersign.core.notify;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A receiver of signed events.
 *
 * @param origin its scheme, host and port. The rest of its URL may be a secret.
 * @param team null for all teams
 */
public record Webhook(UUID id, String name, String origin, @Nullable String team, Instant since) {
  /** Without {@code team}, it is for all. */
  public record WebhookForm(String name, String url, @Nullable String team) {}

  /** The only time that the secret is shown. */
  public record MadeWebhook(Webhook webhook, String secret) {}

  /** By name. */
  public record WebhookList(List<Webhook> webhooks) {}
}
