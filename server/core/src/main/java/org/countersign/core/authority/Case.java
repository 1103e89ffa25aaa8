package org.countersign.core.authority;

import java.time.Instant;
import org.countersign.core.Refusal;

/** Who acts, when, and on what standing. Each method returns only if its demand is met. */
record Case(Standing standing, String actor, Instant now) {
  static void entitled(boolean entitled, String reason) {
    if (!entitled) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "role-missing", reason, "Ask someone who has that role.");
    }
  }

  Roster roster() {
    return standing.roster();
  }

  boolean isPerson() {
    return actor.startsWith("person:");
  }

  void needs(TeamRole role) {
    if (role == TeamRole.MEMBER) {
      entitled(
          roster().has(actor, role) || roster().has(actor, TeamRole.LEAD),
          "This needs the team's role lead or member.");
      return;
    }
    entitled(roster().has(actor, role), "This needs the team's role " + role.word() + ".");
  }

  boolean isIdentityProvider() {
    return actor.equals(Authority.IDENTITY_PROVIDER);
  }

  void needsPlaceToAskFor(Terms terms) {
    if (terms instanceof Terms.Dangers) {
      entitled(actor.equals(Authority.SERVER), "Only the server asks about dangerous changes.");
    } else if (!isIdentityProvider() || !(terms instanceof Terms.Roles)) {
      needsAnyRole();
    }
  }

  void needsLeadOrAdmin() {
    entitled(
        roster().has(actor, TeamRole.LEAD) || roster().has(actor, TeamRole.ADMIN),
        "This needs the team's role lead or admin.");
  }

  void needsAnyRole() {
    entitled(!roster().roles(actor).isEmpty(), "This needs a place on the team's roster.");
  }

  void needsFresh(String id) {
    if (standing.halt(id).isPresent()
        || standing.request(id).isPresent()
        || standing.exemption(id).isPresent()) {
      throw Refusal.refused("id-taken", "The id %s is taken.".formatted(id), "Try again.");
    }
  }

  Request request(String id) {
    return standing.request(id).orElseThrow(() -> Request.unknown(id));
  }

  Request pending(String id) {
    Request request = request(id);
    Request.State state = request.state(now);
    if (state != Request.State.PENDING) {
      throw Refusal.refused(
          "request-closed",
          "The %s waits for no decision: it is %s."
              .formatted(request.label(), state.word().replace('-', ' ')),
          "Make a new request if one is needed.");
    }
    return request;
  }
}
