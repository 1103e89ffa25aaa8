package org.countersign.core.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.countersign.core.Refusal;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/** The rules for a person's yes: the role, four eyes, their own signature, and the cap. */
record Approvals(Case at) {
  private static final int MOST_CONDITIONS = 20;

  void commit(Act.Approve approve) {
    at.needs(TeamRole.APPROVER);
    if (approve.relaxing() && Eyes.on(at.standing(), approve, at.actor()).isEmpty()) {
      throw secondPerson(
          "The commit changes instruction files or has the security verdict HALT, and you submitted the task or gave the instructions that led to that.");
    }
    signed(approve.signature(), approve.relaxing(), Statements.of(at.standing(), approve));
  }

  void request(Act.Allow allow) {
    at.needs(TeamRole.APPROVER);
    Request request = at.pending(allow.id());
    if (Eyes.on(at.standing(), request, at.actor()).filter(allow.fourEyes()::equals).isEmpty()) {
      throw secondPerson(
          (request.requester().equals(Authority.IDENTITY_PROVIDER)
                  ? "The %s is about your own roles."
                  : "You made the %s.")
              .formatted(request.label()));
    }
    int most = request.terms() instanceof Terms.Clearance ? MOST_CONDITIONS : 0;
    if (allow.conditions() < 0 || allow.conditions() > most) {
      throw Refusal.badInput(
          "terms-invalid",
          "Only a clearance has conditions, and %d at most.".formatted(MOST_CONDITIONS),
          "Leave some out, or decline.");
    }
    stillFits(request);
    signed(allow.signature(), true, Statements.of(at.standing(), request, allow.conditions()));
  }

  void condition(Act.VerifyCondition verify) {
    at.needsAnyRole();
    Request request = at.request(verify.id());
    if (request.state(at.now()) != Request.State.CONDITIONAL
        || !request.openConditions().contains(verify.condition())) {
      throw Refusal.refused(
          "condition-closed",
          "The %s does not wait for a condition %d.".formatted(request.label(), verify.condition()),
          "See `countersign request show %s`.".formatted(request.id()));
    }
    if (Eyes.on(at.standing(), request, at.actor()).filter(verify.fourEyes()::equals).isEmpty()) {
      throw Refusal.refused(
          "four-eyes",
          "You asked for the %s.".formatted(request.label()),
          "Somebody else on the roster must verify its conditions.");
    }
  }

  private void stillFits(Request request) {
    Case asked = new Case(at.standing(), request.requester(), at.now());
    try {
      asked.needsPlaceToAskFor(request.terms());
      if (request.terms() instanceof Terms.Change change) {
        new Changes(asked).propose(change);
      }
    } catch (Refusal now) {
      throw Refusal.refused(
          "request-stale",
          "The %s could not be made today. %s"
              .formatted(
                  request.label(),
                  now.code().equals("role-missing")
                      ? "Its requester has lost the role for it."
                      : now.reason()),
          "Decline it, and have it made again.");
    }
    int cap = at.standing().rules().openRelaxations();
    if (request.terms() instanceof Terms.Instrument
        && at.standing().openRelaxations(at.now()) >= cap) {
      throw Refusal.refused(
          "too-many-relaxations",
          "The team is at its cap of %d open waivers, clearances and grants.".formatted(cap),
          "Revoke one, or raise `authority.open_relaxations` in the team file.");
    }
  }

  /** A signature that nobody demanded is checked too, since the record would show it. */
  private void signed(@Nullable String signature, boolean relaxing, String statement) {
    String how =
        "Sign the statement with `ssh-keygen -Y sign -n %s`, or approve with --sign-with KEY."
            .formatted(Statements.NAMESPACE);
    if (signature == null) {
      if (at.standing().rules().demandsSignature(relaxing)) {
        throw Refusal.refused(
            "signature-needed", "The team demands the approver's own SSH signature.", how);
      }
      return;
    }
    SshKey key;
    try {
      key = SshSignature.signer(signature, statement.getBytes(UTF_8), Statements.NAMESPACE);
    } catch (Unverifiable e) {
      throw Refusal.refused("signature-invalid", e.getMessage(), how);
    }
    if (!at.roster().keysOf(at.actor()).contains(key.line())) {
      throw Refusal.refused(
          "signature-invalid",
          "The key %s is not on the roster as the approver's.".formatted(key.fingerprint()),
          "Sign with a key that is, or add this one with `countersign roster add-key`.");
    }
  }

  private static Refusal secondPerson(String reason) {
    return Refusal.refused(
        "four-eyes",
        reason,
        "Another approver of the team must approve it. If there is none, name one with `countersign roster set`. Take one who has left off the roster first, with `countersign roster remove`.");
  }
}
