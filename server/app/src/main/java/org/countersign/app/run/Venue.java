package org.countersign.app.run;

import org.countersign.app.jobs.Lease;
import org.countersign.core.CommitId;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** For whom a run takes place: in a repository, or at the lead's desk, which has none. */
interface Venue {
  /** Git's own name for no commit. */
  CommitId NO_COMMIT = new CommitId("0".repeat(40));

  Lease lease();

  TeamSpec policy();

  Errand errand();

  CommitId commit();

  CommitId base();

  /** For a bot, or else for setup and gate. Null for the installation's. */
  @Nullable String imageOf(@Nullable BotSpec bot);

  /** Whether other runs may go on under the same lease. */
  default boolean isShared() {
    return false;
  }
}
