package org.countersign.core.chat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One conversation of one person with the lead.
 *
 * @param lead the bot's name; null if the team has none
 * @param conversation null before its first message
 * @param turns the newest, oldest first
 * @param conversations the person's newest in this team, newest first
 */
public record ChatView(
    String team,
    @Nullable String lead,
    @Nullable UUID conversation,
    List<Turn> turns,
    List<Card> cards,
    List<Topic> conversations) {
  /** A conversation, by the start of its first message. */
  public record Topic(UUID id, String title, Instant lastAt) {}
}
