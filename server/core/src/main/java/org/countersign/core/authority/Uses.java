package org.countersign.core.authority;

import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.text.Printable;

/** The rules for spending an instrument, and for relying on a use that was spent. */
record Uses(Case at) {
  void waiver(Act.UseWaiver use) {
    Request request = at.request(use.id());
    Terms.Waiver terms = termsOf(request, Terms.Waiver.class);
    inForce(request);
    fits(request, terms.check() == use.check(), "another check");
    fits(
        request,
        terms.repository().equalsIgnoreCase(use.subject().repository()),
        "another repository");
    fits(
        request, terms.task() == null || terms.task().equals(use.subject().task()), "another task");
    fits(request, terms.commit() == null || terms.commit().equals(use.commit()), "another commit");
    covers(request, terms.paths(), Objects.requireNonNullElse(use.paths(), List.of()));
  }

  void clearance(Act.UseClearance use) {
    if (at.isPerson()) {
      at.needs(use.act() == Effect.ERASE ? TeamRole.ADMIN : TeamRole.LEAD);
    }
    Request request = at.request(use.id());
    Terms.Clearance terms = termsOf(request, Terms.Clearance.class);
    inForce(request);
    fits(request, terms.act() == use.act(), "another act");
    fits(request, terms.target().equals(use.target()), "another target");
    fits(request, terms.digest().equals(use.digest()), "content with another digest");
  }

  void grant(Act.UseGrant use) {
    Request request = at.request(use.id());
    Terms.Grant terms = held(request, use.holder(), use.subject());
    inForce(request);
    fits(request, terms.write() || !use.write(), "reading alone");
  }

  /** The task has had its use, so that the grant may be spent by now. All else must still hold. */
  void reach(Act.Reach reach) {
    Request request = at.request(reach.id());
    Terms.Grant terms = held(request, reach.holder(), reach.subject());
    fits(
        request,
        request.all(Act.UseGrant.class).stream()
            .anyMatch(use -> use.act().task().equals(reach.task())),
        "other tasks");
    outlastsItsUse(request);
    fits(request, terms.write() || reach.paths().isEmpty(), "reading alone");
    covers(request, terms.paths(), reach.paths());
  }

  void access(Act.UseAccess use) {
    inForce(accessOf(use.id(), use.subject()));
  }

  void keptAccess(Act.KeepAccess keep) {
    Request request = accessOf(keep.id(), keep.subject());
    fits(request, request.uses() > 0, "a use that has not been made");
    outlastsItsUse(request);
  }

  private Request accessOf(String id, Subject subject) {
    Request request = at.request(id);
    fits(
        request,
        termsOf(request, Terms.Access.class).task().equals(subject.task()),
        "another task");
    return request;
  }

  private void outlastsItsUse(Request request) {
    if (request.isRevoked() || !at.now().isBefore(request.expiresAt())) {
      throw unusable(request, request.isRevoked() ? Request.State.REVOKED : Request.State.EXPIRED);
    }
    approverStays(request);
  }

  void mergeUnderGrant(Act.MergeUnderGrant merge) {
    reach(new Act.Reach(merge.id(), merge.holder(), merge.task(), merge.subject(), List.of()));
    Request request = at.request(merge.id());
    fits(request, termsOf(request, Terms.Grant.class).write(), "reading alone");
  }

  /** Each was in force when it was used. A revocation since then still stops the merge. */
  void behind(Act.Merge merge) {
    String task = merge.subject().task();
    CommitId head = merge.approval().commit();
    for (Waived waived : merge.waivers()) {
      Request request = at.request(waived.waiver());
      fits(request, Spent.onCheck(request, waived.check(), task, head), "another use");
      if (request.isRevoked()) {
        throw Refusal.refused(
            "instrument-revoked",
            "The commit passed the check %s by the %s, which has been revoked."
                .formatted(waived.check().word(), request.label()),
            "Ask for changes, so that the check runs again.");
      }
    }
    if (merge.needsClearance() && !Spent.onMerge(at.standing(), task, head, at.now())) {
      throw Spent.clearanceNeeded(task, head);
    }
  }

  void inForce(Request request) {
    Request.State state = request.state(at.now());
    if (state != Request.State.IN_FORCE) {
      throw unusable(request, state);
    }
    approverStays(request);
  }

  private void approverStays(Request request) {
    if (!at.roster().has(request.approval().orElseThrow().actor(), TeamRole.APPROVER)) {
      throw Refusal.refused(
          "approver-gone",
          "Whoever approved the %s is no longer an approver of the team."
              .formatted(request.label()),
          "Request a new one.");
    }
  }

  private static Refusal unusable(Request request, Request.State state) {
    String the = "The " + request.label();
    String anew = "Request a new one.";
    return switch (state) {
      case PENDING ->
          Refusal.refused(
              "instrument-pending",
              the + " has not been approved yet.",
              "It waits in the inbox of the team's approvers.");
      case CONDITIONAL ->
          Refusal.refused(
              "conditions-open",
              the
                  + " has conditions that nobody has verified: "
                  + request.openConditions().stream()
                      .map(String::valueOf)
                      .collect(Collectors.joining(", "))
                  + ".",
              "Verify each with `countersign clearance verify`.");
      case EXPIRED ->
          Refusal.refused(
              "instrument-expired", the + " expired at " + request.expiresAt() + ".", anew);
      case SPENT -> Refusal.refused("instrument-spent", the + " is spent.", anew);
      case REVOKED -> Refusal.refused("instrument-revoked", the + " has been revoked.", anew);
      case DECLINED, WITHDRAWN ->
          Refusal.refused("instrument-declined", the + " was " + state.word() + ".", anew);
      case APPLIED, IN_FORCE -> mismatch(request, "something else");
    };
  }

  private static Terms.Grant held(Request request, UUID holder, Subject subject) {
    Terms.Grant terms = termsOf(request, Terms.Grant.class);
    if (!terms.holder().equals(holder)) {
      throw Refusal.refused(
          "instrument-foreign",
          "The %s was issued to another team.".formatted(request.label()),
          "Ask the owner for one of your own.");
    }
    fits(request, terms.repository().equalsIgnoreCase(subject.repository()), "another repository");
    return terms;
  }

  private static <T extends Terms> T termsOf(Request request, Class<T> type) {
    fits(request, type.isInstance(request.terms()), "something else");
    return type.cast(request.terms());
  }

  private static void covers(Request request, List<String> globs, List<String> paths) {
    List<String> outside = PathRules.of(globs).outside(paths);
    if (!outside.isEmpty()) {
      throw mismatch(request, "other paths than " + Printable.quoted(outside.getFirst()));
    }
  }

  private static void fits(Request request, boolean fits, String otherwise) {
    if (!fits) {
      throw mismatch(request, otherwise);
    }
  }

  private static Refusal mismatch(Request request, String what) {
    return Refusal.refused(
        "instrument-mismatch",
        "The %s is for %s.".formatted(request.label(), what),
        "Request one for exactly this.");
  }
}
