package org.countersign.app.quarantine;

import org.countersign.app.post.StoredEnvelope;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.peer.Peer;
import org.jspecify.annotations.Nullable;

/**
 * An envelope in quarantine that is still valid, and whose peer, key and terms still stand.
 *
 * @param repository the team's own, if the person who applies a brief has chosen one
 */
public record Held(
    StoredEnvelope stored, Peer peer, Envelope envelope, @Nullable String repository) {
  Held(StoredEnvelope stored, Peer peer, Envelope envelope) {
    this(stored, peer, envelope, null);
  }

  Held into(@Nullable String chosen) {
    return new Held(stored, peer, envelope, chosen);
  }
}
