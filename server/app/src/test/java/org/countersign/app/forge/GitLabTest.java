package org.countersign.app.forge;

import java.io.IOException;
import java.nio.file.Path;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.TestForge;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A task's life on the stand-in for GitLab. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
class GitLabTest extends ForgeContract {
  @AutoClose private GitLabStandIn lab;

  @Override
  protected TestForge host(Path bare, MergeMethod method) throws IOException {
    lab = new GitLabStandIn(bare);
    lab.mergeMethod = method == MergeMethod.MERGE ? "merge" : "ff";
    return lab;
  }

  @Override
  protected boolean has(MergeMethod method) {
    return method != MergeMethod.REBASE;
  }
}
