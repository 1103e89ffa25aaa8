package org.countersign.app.quarantine;

import org.countersign.app.post.StoredEnvelope;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.peer.Peer;

/** An envelope in quarantine that is still valid, and whose peer, key and terms still stand. */
public record Held(StoredEnvelope stored, Peer peer, Envelope envelope) {}
