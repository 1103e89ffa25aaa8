package org.countersign.core.peer;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * One set of a peer's keys, and how far it is trusted.
 *
 * @param issue the number of the card that it came on; 0 for WOUF
 * @param handedOverBy the signing key that vouches for it, unless a person has compared it
 * @param endedAt when it ceased to be current
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PeerKey(
    PublicKeys keys,
    int issue,
    @Nullable String handedOverBy,
    State state,
    @Nullable Instant endedAt) {

  /** Only a current key hands over. */
  public enum State implements Named {
    CURRENT,
    RETIRED,
    REVOKED,
    /** The key that handed it over, or the peer, was revoked. A person may trust it again. */
    VOID
  }

  /** As a person has compared it. */
  public static PeerKey compared(PublicKeys keys, int issue) {
    return new PeerKey(keys, issue, null, State.CURRENT, null);
  }

  boolean signsAt(Instant now, Duration inFlight) {
    return state == State.CURRENT
        || (state == State.RETIRED && endedAt != null && now.isBefore(endedAt.plus(inFlight)));
  }

  boolean counts() {
    return state == State.CURRENT || state == State.RETIRED;
  }

  PeerKey confirmed() {
    return new PeerKey(keys, issue, null, state, endedAt);
  }

  PeerKey ended(State how, Instant now) {
    return new PeerKey(keys, issue, handedOverBy, how, now);
  }
}
