package org.countersign.core.task;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Waived;
import org.countersign.core.guard.CallView;
import org.countersign.core.handoff.Handed;
import org.countersign.core.security.SecurityCase;
import org.jspecify.annotations.Nullable;

/**
 * A task as people and scripts see it.
 *
 * @param id such as {@code T-7}, counted within the team
 * @param step the flow's step that the task is at
 * @param flow its flow, and where it stands in that; null from a server of an earlier release
 * @param reason why it stands where it does, as a sentence
 * @param waiting set while its next step waits for a place to run
 * @param summary what the worker said of its last round
 * @param gate the gate's result for the head
 * @param reviews all reviews, oldest first; only those that name the head count
 * @param security null unless a security verdict has been called for
 * @param deliver what an approval leads to
 * @param pullRequest null unless one has been opened on a forge
 * @param waivable the refusal at which it has stopped, if a waiver can lift that
 * @param waivers those by which the head passed a check
 * @param grant its leave to work in another team's repository
 * @param handed set if a peer's brief or result has made it
 * @param awaitedRequest the question on its dangerous changes, at which it has stopped
 * @param calls the tool calls that the guard has held or denied, oldest first
 * @param actions what a person may do now; a hint, since each act is decided again
 */
public record TaskView(
    String id,
    String team,
    String repository,
    String objective,
    @JsonProperty("class") String briefClass,
    String brief,
    TaskState state,
    String step,
    @Nullable FlowView flow,
    String reason,
    @Nullable QueueWait waiting,
    @Nullable CommitId base,
    @Nullable CommitId head,
    @Nullable String summary,
    @Nullable String question,
    List<Flag> flags,
    @Nullable GateResult gate,
    List<Review> reviews,
    int reviewsNeeded,
    @Nullable SecurityCase security,
    Delivery.Mode deliver,
    @Nullable Delivery delivery,
    @Nullable PullRequestView pullRequest,
    @Nullable Unmet waivable,
    List<Waived> waivers,
    @Nullable String grant,
    @Nullable Handed handed,
    @Nullable String awaitedRequest,
    List<RunView> runs,
    List<CallView> calls,
    List<TaskAction> actions,
    String submittedBy,
    Instant createdAt,
    Instant updatedAt) {
  /** A server of an earlier release sends no calls. */
  public TaskView {
    calls = calls == null ? List.of() : calls;
  }
}
