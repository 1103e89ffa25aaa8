package org.countersign.core.authority;

import com.google.re2j.Pattern;
import java.time.Duration;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Glob;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.text.Printable;

/** The rules for making, declining and revoking a request. */
record Asking(Case at) {
  private static final int MOST_PENDING = 200;
  private static final int MOST_USES = 1000;
  private static final int MOST_PATHS = 50;
  private static final int MOST_HOSTS = 50;
  private static final Pattern TARGET = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:/@+=-]{0,199}");
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}");

  void ask(Act.Ask ask) {
    at.needsPlaceToAskFor(ask.terms());
    at.needsFresh(ask.id());
    switch (ask.terms()) {
      case Terms.Waiver waiver -> waiver(waiver);
      case Terms.Clearance clearance -> clearance(clearance);
      case Terms.Grant grant -> {
        limits(grant, 366);
        paths(grant.paths());
      }
      case Terms.Access access -> access(access);
      case Terms.Dangers _ -> {}
      case Terms.Change change -> new Changes(at).propose(change);
    }
    long pending =
        at.standing().requests().stream()
            .filter(each -> each.state(at.now()) == Request.State.PENDING)
            .count();
    if (pending >= MOST_PENDING) {
      throw Refusal.refused(
          "too-many-requests",
          "The team has %d requests that wait.".formatted(pending),
          "Approve, decline or withdraw some first.");
    }
  }

  void decline(Act.Decline decline) {
    Request request = at.pending(decline.id());
    boolean tidying =
        at.actor().equals(Authority.SERVER) && request.terms() instanceof Terms.Access;
    if (!tidying && !request.requester().equals(at.actor())) {
      at.needs(TeamRole.APPROVER);
    }
  }

  /** Narrowing needs no one. A spent instrument can be revoked too, to stop what rests on it. */
  void revoke(Act.Revoke revoke) {
    // After a restore, the server ends what may have been spent since the backup.
    if (!at.actor().equals(Authority.SERVER)) {
      at.needsAnyRole();
    }
    Request request = at.request(revoke.id());
    if (!(request.terms() instanceof Terms.Instrument)
        || request.approval().isEmpty()
        || request.isRevoked()) {
      throw Refusal.refused(
          "request-closed",
          "The %s cannot be revoked: it is %s."
              .formatted(request.label(), request.state(at.now()).word()),
          "Only an approved waiver, clearance, grant or access can. Decline a request that waits.");
    }
  }

  private void waiver(Terms.Waiver waiver) {
    limits(waiver, 90);
    // Another team's repository goes by the name TEAM/NAME.
    if (waiver.check() != Check.PATHS
        && waiver.check() != Check.REVIEW
        && waiver.repository().contains("/")) {
      throw Refusal.refused(
          "not-waivable",
          "The gate of %s is its owner's, and no other team can waive it."
              .formatted(waiver.repository()),
          "Ask for changes, or ask the owner to mend the gate.");
    }
    if (waiver.check() == Check.PATHS) {
      paths(waiver.paths());
    } else if (!waiver.paths().isEmpty()) {
      throw bad("Only a waiver of the check paths names paths.", "Leave them out.");
    }
  }

  private void access(Terms.Access access) {
    limits(access, 30);
    if (access.hosts().isEmpty() || access.hosts().size() > MOST_HOSTS) {
      throw bad(
          "It must name 1 to %d hosts, and names %d.".formatted(MOST_HOSTS, access.hosts().size()),
          "Write each as example.org, example.org:8443 or *.example.org.");
    }
    access.hosts().forEach(HostPattern::parse);
  }

  private void clearance(Terms.Clearance clearance) {
    limits(clearance, 30);
    if (!TARGET.matcher(clearance.target()).matches()) {
      throw bad(
          "The target %s is not a name.".formatted(Printable.quoted(clearance.target())),
          "Use up to 200 letters, digits and . _ : / @ + = -, such as prod/eu.");
    }
    if (!DIGEST.matcher(clearance.digest()).matches()) {
      throw bad(
          "The digest %s is not whole.".formatted(Printable.quoted(clearance.digest())),
          "Give a full commit id, or a SHA-256 or SHA-512 in hex.");
    }
  }

  private void limits(Terms.Instrument terms, int mostDays) {
    if (!terms.expiresAt().isAfter(at.now())
        || terms.expiresAt().isAfter(at.now().plus(Duration.ofDays(mostDays)))) {
      throw bad(
          "A %s expires within %d days from now, and not at %s."
              .formatted(terms.kind().word(), mostDays, terms.expiresAt()),
          "Give another expiry, such as 7d.");
    }
    if (terms.maxUses() < 1 || terms.maxUses() > MOST_USES) {
      throw bad(
          "A %s has 1 to %d uses, and not %d."
              .formatted(terms.kind().word(), MOST_USES, terms.maxUses()),
          "Give as few as will do.");
    }
  }

  private static void paths(List<String> paths) {
    if (paths.isEmpty() || paths.size() > MOST_PATHS) {
      throw bad(
          "It must name 1 to %d paths, and names %d.".formatted(MOST_PATHS, paths.size()),
          "Write them as in a brief's Paths, such as docs/**.");
    }
    paths.forEach(Glob::parse);
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("terms-invalid", reason, remedy);
  }
}
