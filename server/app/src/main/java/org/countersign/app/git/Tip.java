package org.countersign.app.git;

import org.countersign.core.CommitId;

/** Where a remote's branch stood when it was fetched. */
public record Tip(String branch, CommitId commit) {}
