package org.countersign.core.team;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying a team file did, or in a dry run would do.
 *
 * @param widens the differences that need approval
 * @param waitingRequest set if nothing is applied until that request is approved
 */
public record Applied(
    String team,
    boolean created,
    boolean changed,
    boolean dryRun,
    List<String> differences,
    List<String> missingSecrets,
    List<String> warnings,
    List<String> widens,
    @Nullable String waitingRequest) {}
