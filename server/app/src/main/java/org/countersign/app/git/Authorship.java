package org.countersign.app.git;

import java.time.Instant;

/** Who a commit names, and when. */
public record Authorship(
    String authorName,
    String authorEmail,
    String committerName,
    String committerEmail,
    Instant time) {}
