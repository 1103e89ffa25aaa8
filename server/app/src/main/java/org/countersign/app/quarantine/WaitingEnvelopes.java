package org.countersign.app.quarantine;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.request.InboxItem;

/** The envelopes in a lead's inbox. Their lines are in the server's words alone. */
public final class WaitingEnvelopes {
  /** The oldest so many, so that a peer's flood neither fills the inbox nor sends a mail each. */
  private static final int MOST = 20;

  private static final String HELD = "state = 'HELD'";
  private static final String UNANSWERED =
      """
      incoming and kind = 'QUESTION' and state = 'APPLIED' and line is not null and not exists (
        select from envelope reply where (reply.team_id, reply.thread) = (envelope.team_id, envelope.thread)
          and reply.number > envelope.number and not reply.incoming and reply.kind = 'ANSWER' and reply.state <> 'FAILED')
      """;

  private WaitingEnvelopes() {}

  public static List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, String actor, Instant now) {
    if (standing.peers().isEmpty()
        || Authority.decide(standing, actor, new Act.Hold(TeamRole.LEAD), now).isPresent()) {
      return List.of();
    }
    return Stream.of(HELD, UNANSWERED)
        .flatMap(which ->
            StoredEnvelope.where(
                tx, team, which + " and expires_at >= ? order by number limit ?", now, MOST)
                .stream())
        .map(each ->
            new InboxItem(
                each.state() == EnvelopeState.HELD
                    ? InboxItem.Need.APPLY_ENVELOPE
                    : InboxItem.Need.ANSWER_PEER,
                teamName,
                each.name(),
                title(each),
                each.changedAt()))
        .toList();
  }

  private static String title(StoredEnvelope stored) {
    return switch (stored.kind()) {
      case BRIEF -> "A brief from %s".formatted(stored.peer());
      case RESULT -> "A result from %s".formatted(stored.peer());
      case QUESTION -> "A question from %s".formatted(stored.peer());
      case ANSWER -> "An answer from %s".formatted(stored.peer());
      default -> "Knowledge from %s".formatted(stored.peer());
    };
  }
}
