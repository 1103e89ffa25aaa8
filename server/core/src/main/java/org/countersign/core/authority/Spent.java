package org.countersign.core.authority;

import java.time.Instant;
import java.util.Objects;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Finds a use that is already on record, so that a step which is repeated spends no second one. */
public final class Spent {
  private Spent() {}

  public static boolean onCheck(
      Request waiver, Check check, @Nullable String task, CommitId commit) {
    return waiver.all(Act.UseWaiver.class).stream()
        .map(Step::act)
        .anyMatch(use ->
            use.check() == check
                && use.commit().equals(commit)
                && Objects.equals(use.subject().task(), task));
  }

  /** Only the server's own use counts, and only until the clearance expires. */
  public static boolean onMerge(
      Standing standing, @Nullable String task, CommitId head, Instant now) {
    return standing.requests().stream()
        .filter(request -> !request.isRevoked() && now.isBefore(request.expiresAt()))
        .flatMap(request -> request.all(Act.UseClearance.class).stream())
        .filter(step -> step.actor().equals(Authority.SERVER))
        .map(Step::act)
        .anyMatch(use ->
            use.act() == Effect.MERGE
                && use.target().equals(task)
                && use.digest().equals(head.hex()));
  }

  public static Refusal clearanceNeeded(@Nullable String task, CommitId head) {
    return Refusal.refused(
        "clearance-needed",
        "Commit %s needs a clearance, as does any that deletes in bulk or goes into another team's repository."
            .formatted(head.shortId()),
        "Request one with `countersign clearance request --task %s`.".formatted(task));
  }
}
