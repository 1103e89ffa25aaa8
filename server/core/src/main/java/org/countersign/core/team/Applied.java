package org.countersign.core.team;

import java.util.List;

/** What applying a team file did, or in a dry run would do. */
public record Applied(
    String team,
    boolean created,
    boolean changed,
    boolean dryRun,
    List<String> differences,
    List<String> missingSecrets,
    List<String> warnings) {}
