package org.countersign.app.task;

import java.util.Objects;
import org.countersign.core.CommitId;
import org.countersign.core.Sha256;
import org.countersign.core.task.PullRequestView;
import org.jspecify.annotations.Nullable;

/**
 * What the server has put on a forge for a task. It is stored as JSON.
 *
 * @param place the forge and project that the rest is about
 * @param round counts the task's pull requests, each of which has a branch of its own
 * @param opened the latest pull request, which is of an earlier round unless it is {@code live}
 * @param base the branch that it was opened for
 * @param head the commit that was pushed last
 * @param green whether the head's status may be a success
 * @param shown the digest of the status and the text that were written last
 */
record Mirror(
    String place,
    int round,
    @Nullable PullRequestView opened,
    boolean live,
    String base,
    @Nullable CommitId head,
    boolean green,
    String shown) {
  static Mirror at(String place) {
    return new Mirror(place, 1, null, false, "", null, false, "");
  }

  /** Task numbers repeat between teams and installations that share a remote. */
  String branch(Task task) {
    String digits = Sha256.hex(task.row().id().toString()).substring(0, 8);
    return "countersign/%s-%s%s"
        .formatted(task.row().name(), digits, round == 1 ? "" : "-" + round);
  }

  long number() {
    return Objects.requireNonNull(opened).number();
  }

  Mirror opening(PullRequestView pull, String into, CommitId commit) {
    return new Mirror(place, round, pull, true, into, commit, false, "");
  }

  Mirror pushing(CommitId commit) {
    return new Mirror(place, round, opened, live, base, commit, false, "");
  }

  Mirror showing(boolean success, String digest) {
    return new Mirror(place, round, opened, live, base, head, success, digest);
  }

  Mirror ended() {
    return new Mirror(place, round + 1, opened, false, "", null, false, "");
  }
}
