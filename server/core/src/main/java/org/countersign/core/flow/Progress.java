package org.countersign.core.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Waived;
import org.countersign.core.outage.Outage;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.Flag;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;
import org.jspecify.annotations.Nullable;

/**
 * A task's whole state in its flow. It is stored as JSON, so members may be added but not renamed.
 *
 * @param step where the task is, or where a retry goes on
 * @param head one commit on the base; each round replaces it, so refused work enters no history
 * @param instructions what people have added to the brief, for every later run
 * @param findings what the next round has to mend
 * @param conflicts the paths that a moved base left in conflict
 * @param authorised a merge that is on the ledger, and whose outcome is not yet known
 * @param unmet the last refusal that a waiver could lift
 * @param waivers those by which the head passed a check
 * @param outage while the step's attempts fail for want of a provider
 * @param strong whether work has failed, so that the strong tier does the rest
 * @param awaitedRequest the question on its dangerous changes, at which it has stopped
 * @param security null until a security verdict is called for
 * @param route null while there is nothing in it
 */
public record Progress(
    TaskState state,
    String step,
    String reason,
    CommitId base,
    @Nullable CommitId head,
    @Nullable String worker,
    @Nullable String summary,
    List<Flag> flags,
    @Nullable GateResult gate,
    List<Review> reviews,
    List<String> instructions,
    List<String> findings,
    List<String> conflicts,
    Counts counts,
    @Nullable Merge authorised,
    @Nullable Delivery delivery,
    @Nullable Held held,
    @Nullable Unmet unmet,
    List<Waived> waivers,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Outage outage,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean strong,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String awaitedRequest,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SecurityCase security,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Route route) {

  /** With no outage, on the tier that was asked for. */
  public Progress(
      TaskState state,
      String step,
      String reason,
      CommitId base,
      @Nullable CommitId head,
      @Nullable String worker,
      @Nullable String summary,
      List<Flag> flags,
      @Nullable GateResult gate,
      List<Review> reviews,
      List<String> instructions,
      List<String> findings,
      List<String> conflicts,
      Counts counts,
      @Nullable Merge authorised,
      @Nullable Delivery delivery,
      @Nullable Held held,
      @Nullable Unmet unmet,
      List<Waived> waivers) {
    this(
        state,
        step,
        reason,
        base,
        head,
        worker,
        summary,
        flags,
        gate,
        reviews,
        instructions,
        findings,
        conflicts,
        counts,
        authorised,
        delivery,
        held,
        unmet,
        waivers,
        null,
        false,
        null,
        null,
        null);
  }

  /** Where the task stood when a halt, which still covers it, stopped it. */
  public record Held(TaskState state, String reason) {}

  /**
   * What is counted towards a threshold or a budget.
   *
   * @param approvals approving reviews of the head since it was last worked on
   * @param misses tries in a row at this step that came to nothing
   */
  public record Counts(Map<String, Integer> loops, int approvals, int misses) {}

  /** The exact commit that is to replace {@code onto} as the tip of the branch. */
  public record Merge(Delivery delivery, CommitId onto) {}

  /** The same outcome, without anything that a person, a bot or a command wrote. */
  public Progress withoutTexts() {
    GateResult bare =
        gate == null
            ? null
            : new GateResult(
                gate.commit(),
                gate.green(),
                List.of(),
                gate.gateFilesChanged(),
                gate.trustRootsChanged(),
                gate.waivers(),
                null,
                gate.filesDeleted(),
                gate.scan(),
                gate.securityCalledFor(),
                gate.dependencies() == null ? null : gate.dependencies().withoutTexts(),
                gate.commands());
    return new Progress(
        state,
        step,
        "Its texts have been erased.",
        base,
        head,
        worker,
        null,
        List.of(),
        bare,
        reviews.stream()
            .map(review -> new Review(review.bot(), review.commit(), review.verdict(), List.of()))
            .toList(),
        List.of(),
        List.of(),
        List.of(),
        counts,
        authorised,
        delivery,
        null,
        null,
        waivers,
        null,
        false,
        null,
        security == null ? null : security.withoutTexts(),
        route == null ? null : route.withoutTexts());
  }

  public Route routeOrNone() {
    return route == null ? Route.NONE : route;
  }

  public SecurityCase.Stage securityStage() {
    return security == null ? SecurityCase.Stage.NOT_CALLED : security.stage();
  }

  /** When it goes on by itself, if it is parked. */
  public Optional<Instant> parkedUntil() {
    return Optional.ofNullable(outage)
        .filter(last -> state == TaskState.QUEUED && last.next() == Outage.Next.PARK)
        .map(Outage::at);
  }

  /** The commit that the next run's workspace holds. */
  public CommitId current() {
    return head == null ? base : head;
  }

  /** The refusal at which the task has stopped, if a waiver can lift it. */
  public Optional<Unmet> waivable() {
    boolean stopped = state == TaskState.BLOCKED || state == TaskState.QUESTION;
    return Optional.ofNullable(unmet).filter(last -> stopped && last.commit().equals(head));
  }
}
