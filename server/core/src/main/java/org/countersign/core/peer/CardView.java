package org.countersign.core.peer;

import org.countersign.core.envelope.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * What a card or a WOUF team's key says, before anybody trusts it.
 *
 * @param terms those that a pairing gets where it gives none
 * @param known whether it would replace the keys of a peer of that name
 */
public record CardView(
    String name,
    Dialect dialect,
    String fingerprint,
    @Nullable String inbox,
    @Nullable String mailbox,
    PeerTerms terms,
    boolean known) {}
