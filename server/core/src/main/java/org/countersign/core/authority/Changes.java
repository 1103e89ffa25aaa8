package org.countersign.core.authority;

import java.util.List;
import java.util.Objects;
import org.countersign.core.Refusal;

/** The rules for changing a team's policy, roster, secrets and keys. */
record Changes(Case at) {
  private static final int MOST_KEYS = 10;

  /** What must hold when a change is asked for, and again when it is approved. */
  void propose(Terms.Change change) {
    switch (change) {
      case Terms.Signer(var person, var key) -> {
        Case.entitled(person.equals(at.actor()), "Only its owner adds an SSH key.");
        boolean taken = at.roster().keys().values().stream().anyMatch(keys -> keys.contains(key));
        if (taken || at.roster().keysOf(person).size() >= MOST_KEYS) {
          throw Refusal.refused(
              "key-taken",
              taken
                  ? "That key is on the roster already."
                  : "A person has %d keys at most.".formatted(MOST_KEYS),
              "Use another key, or remove one first.");
        }
      }
      case Terms.Roles roles -> {
        if (!at.isIdentityProvider()) {
          at.needs(TeamRole.ADMIN);
        }
        workable(at.roster().after(roles, at.actor(), true), at.standing().rules());
      }
      case Terms.Policy policy -> {
        at.needs(TeamRole.ADMIN);
        if (!Objects.equals(policy.replaces(), at.standing().policy())) {
          throw Refusal.refused(
              "request-stale",
              "The team's policy has changed since.",
              "Apply the team file again.");
        }
        workable(at.roster(), policy.rules());
      }
      case Terms.Pairing pairing -> {
        at.needsLeadOrAdmin();
        requireCurrent(pairing);
      }
      case Terms.Secret _, Terms.Rotation _ -> at.needs(TeamRole.ADMIN);
    }
  }

  void enact(Act.Enact enact) {
    String id = enact.request();
    if (id != null) {
      Request request = at.request(id);
      if (request.approval().isEmpty()
          || !request.terms().equals(enact.change())
          || request.first(Act.Enact.class).isPresent()) {
        throw needsApproval();
      }
      return;
    }
    switch (enact.change()) {
      case Terms.Roles founder when at.roster().members().isEmpty() ->
          workable(at.roster().after(founder, at.actor(), true), at.standing().rules());
      case Terms.Roles roles when at.roster().roles(roles.person()).containsAll(roles.roles()) -> {
        if (!at.isIdentityProvider()) {
          selfOrAdmin(roles.person());
        }
        workable(at.roster().after(roles, at.actor(), false), at.standing().rules());
      }
      case Terms.Policy policy when at.standing().policy() == null || isNarrowing(policy) ->
          propose(policy);
      case Terms.Pairing pairing
          when pairing.replaces() != null && !pairing.how().needsApproval() -> {
        if (pairing.how() == Terms.Pairing.How.HANDED_OVER) {
          Case.entitled(at.actor().equals(Authority.SERVER), "Only the server takes a hand-over.");
        } else {
          at.needsAnyRole();
        }
        requireCurrent(pairing);
      }
      default -> throw needsApproval();
    }
  }

  void removeSigner(Act.RemoveSigner remove) {
    selfOrAdmin(remove.person());
    workable(at.roster().withKey(remove.person(), remove.key(), false), at.standing().rules());
  }

  void doWithout(List<String> people) {
    Roster left = at.roster();
    for (String person : people) {
      left = left.after(new Terms.Roles(person, List.of()), person, true);
    }
    workable(left, at.standing().rules());
  }

  private void requireCurrent(Terms.Pairing pairing) {
    if (!Objects.equals(pairing.replaces(), at.standing().peers().get(pairing.peer()))) {
      throw Refusal.refused(
          "request-stale",
          "The peer's keys or terms have changed since.",
          "Make the change again.");
    }
  }

  private boolean isNarrowing(Terms.Policy policy) {
    return !policy.widens() && !policy.rules().isLooserThan(at.standing().rules());
  }

  private void selfOrAdmin(String person) {
    if (!person.equals(at.actor())) {
      at.needs(TeamRole.ADMIN);
    }
  }

  /** A team must not lock itself out, since nobody outside it can let it in again. */
  private static void workable(Roster roster, Rules rules) {
    List<String> approvers = roster.with(TeamRole.APPROVER);
    if (approvers.isEmpty() || roster.with(TeamRole.ADMIN).isEmpty()) {
      throw Refusal.refused(
          "roster-unworkable",
          "That would leave the team without an admin or without an approver.",
          "Give the role to somebody else first.");
    }
    if (rules.demandsSignature(true)
        && approvers.stream().allMatch(person -> roster.keysOf(person).isEmpty())) {
      throw Refusal.refused(
          "roster-unworkable",
          "The team would demand SSH signatures, and no approver would have a key.",
          "Add one first, with `countersign roster add-key`.");
    }
  }

  private static Refusal needsApproval() {
    return Refusal.refused(
        "approval-needed",
        "The change relaxes a rule, and no approved request covers it.",
        "Request it, and have it approved.");
  }
}
