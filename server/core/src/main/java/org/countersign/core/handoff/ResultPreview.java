package org.countersign.core.handoff;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.evidence.Disclosure;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * All that a task's result would tell its peer.
 *
 * @param commit null if no change can go back, and {@code obstacle} then says why
 * @param files those that the bundle changes; WOUF gets none
 * @param evidence empty for WOUF
 */
public record ResultPreview(
    String peer,
    DataClass dataClass,
    @Nullable CommitId commit,
    @Nullable String obstacle,
    @Nullable String verdict,
    List<String> files,
    List<Disclosure> evidence) {}
