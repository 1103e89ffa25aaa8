package org.countersign.core.witness;

import org.countersign.core.request.Deed;
import org.jspecify.annotations.Nullable;

/**
 * An alarm about a fork.
 *
 * @param own whether it is the team's own ledger that has forked, as the peer reports
 * @param proved whether the alarm's file proves the fork by itself
 * @param held the checkpoint that the witness had cosigned
 * @param offered the one that does not fit it
 * @param accepted whether the witness went on from the offered one
 */
public record AlarmView(
    String id,
    String peer,
    boolean own,
    Fork.Cause cause,
    String finding,
    boolean proved,
    String held,
    String offered,
    Deed raised,
    @Nullable Deed settled,
    boolean accepted) {}
