package org.countersign.core.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An exemption as people and scripts see it.
 *
 * @param places where its findings were at the time; empty if that is not known, or was erased
 * @param task the one that they had halted
 */
public record ExemptionView(
    String id,
    String team,
    boolean inForce,
    List<String> fingerprints,
    List<String> rules,
    List<String> places,
    @Nullable String task,
    Deed granted,
    @Nullable Deed revoked) {}
