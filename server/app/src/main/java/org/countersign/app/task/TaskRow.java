package org.countersign.app.task;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Choices;
import org.countersign.core.brief.PathRules;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Progress;
import org.countersign.core.handoff.Handed;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.TaskState;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/**
 * A task as it is stored. It changes only under the team's lock. What the brief meant is stored
 * beside its text, so that a later parser cannot change a task's Paths.
 */
@Entity
@Table(name = "task")
@DynamicUpdate
public class TaskRow {
  static final String PREFIX = "T-";

  @Id private UUID id;

  @Column(updatable = false)
  private UUID teamId;

  private int number;
  private String repository;
  private @Nullable UUID ownerId;
  private @Nullable String grantId;
  private @Nullable String handed;
  private String brief;

  @Enumerated(EnumType.STRING)
  private BriefClass briefClass;

  private String objective;
  private String paths;
  private String choices;
  private String pack;
  private String policy;
  private String progress;

  @Enumerated(EnumType.STRING)
  private TaskState state;

  @Enumerated(EnumType.STRING)
  private @Nullable Activity activity;

  private int turn;
  private int attempts;
  private boolean erased;
  private UUID submittedBy;
  private Instant createdAt;
  private Instant updatedAt;

  protected TaskRow() {}

  /** The digests of what a task keeps from the time of its submission. */
  record Digests(String pack, String policy) {}

  TaskRow(
      TeamId team,
      int number,
      String repository,
      Brief brief,
      Digests frozen,
      Progress first,
      Caller by,
      Instant now) {
    this.id = UUID.randomUUID();
    this.teamId = team.team();
    this.number = number;
    this.repository = repository;
    this.brief = brief.text();
    this.briefClass = brief.briefClass();
    this.objective = brief.objective();
    this.paths = Json.write(brief.paths().patterns());
    this.choices = Json.write(brief.choices());
    this.pack = frozen.pack();
    this.policy = frozen.policy();
    this.progress = Json.write(first);
    this.state = first.state();
    this.submittedBy = by.person();
    this.createdAt = now;
    this.updatedAt = now;
  }

  UUID id() {
    return id;
  }

  /** What people call it. */
  String name() {
    return PREFIX + number;
  }

  int number() {
    return number;
  }

  String chain() {
    return Chains.task(name());
  }

  String repository() {
    return repository;
  }

  Optional<Reach> reach(UUID organisation) {
    return ownerId == null || grantId == null
        ? Optional.empty()
        : Optional.of(
            new Reach(
                new TeamId(organisation, ownerId),
                grantId,
                repository.substring(repository.indexOf('/') + 1)));
  }

  void workUnder(Reach reach) {
    ownerId = reach.owner().team();
    grantId = reach.grant();
  }

  Optional<Handed> handed() {
    return Optional.ofNullable(handed).map(json -> Json.read(json, Handed.class));
  }

  /** Present if a peer wrote the brief. */
  Optional<Handed> foreign() {
    return handed().filter(Handed::isForeign);
  }

  void mark(Handed from) {
    handed = Json.write(from);
  }

  String brief() {
    return brief;
  }

  BriefClass briefClass() {
    return briefClass;
  }

  String objective() {
    return objective;
  }

  PathRules paths() {
    return PathRules.of(List.of(Json.read(paths, String[].class)));
  }

  Choices choices() {
    return Json.read(choices, Choices.class);
  }

  void waitFor(List<String> tasks) {
    choices = Json.write(choices().after(tasks));
  }

  Digests frozen() {
    return new Digests(pack, policy);
  }

  Progress progress() {
    return Json.read(progress, Progress.class);
  }

  UUID submittedBy() {
    return submittedBy;
  }

  Instant createdAt() {
    return createdAt;
  }

  Instant updatedAt() {
    return updatedAt;
  }

  /** What the job of this turn has to do, unless the task has moved on without it. */
  @Nullable Activity activityOf(int jobTurn) {
    return jobTurn == turn ? activity : null;
  }

  @Nullable Activity activity() {
    return activity;
  }

  void advance(Progress next, Instant now) {
    progress = Json.write(next);
    state = next.state();
    updatedAt = now;
    if (!state.isMoving()) {
      activity = null;
    }
  }

  /** Returns the turn of the job that is to do it. */
  int await(Activity next) {
    activity = next;
    attempts = 0;
    return ++turn;
  }

  int turn() {
    return turn;
  }

  /** Counts a start of this turn's job. */
  int attempt() {
    return ++attempts;
  }

  boolean isErased() {
    return erased;
  }

  /** Refuses what needs the texts or the stored commits. */
  void requireUnerased() {
    if (erased) {
      throw Refusal.refused(
          "task-erased",
          "The texts and stored commits of %s have been erased.".formatted(name()),
          "What was merged is in the repository. For more work, submit a new brief.");
    }
  }

  void erase(boolean withBrief) {
    erased = true;
    progress = Json.write(progress().withoutTexts());
    if (withBrief) {
      brief = "";
      objective = "(erased)";
      paths = "[]";
    }
  }

  void adoptPolicy(String digest) {
    policy = digest;
  }
}
