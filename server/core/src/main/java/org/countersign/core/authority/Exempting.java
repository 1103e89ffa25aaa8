package org.countersign.core.authority;

import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** The rules for exemptions. */
record Exempting(Case at) {
  void grant(Act.Exempt exempt) {
    at.needs(TeamRole.APPROVER);
    at.needsFresh(exempt.id());
  }

  /** It narrows, so anybody on the roster may. */
  void revoke(Act.RevokeExemption revoke) {
    at.needsAnyRole();
    Exemption exemption =
        at.standing()
            .exemption(revoke.id())
            .orElseThrow(() ->
                Refusal.notFound(
                    "exemption-unknown",
                    "The team has no exemption %s.".formatted(Printable.quoted(revoke.id())),
                    "Give its whole id, as `countersign exemption list` prints it."));
    if (!exemption.isInForce()) {
      throw Refusal.refused(
          "exemption-revoked",
          "The exemption %s is already revoked.".formatted(exemption.id()),
          "`countersign exemption list` shows those that are in force.");
    }
  }

  void behind(Act.Merge merge) {
    for (String id : merge.exemptions()) {
      if (at.standing().exemption(id).filter(Exemption::isInForce).isEmpty()) {
        throw Refusal.refused(
            "exemption-revoked",
            "The commit passed the scanner by the exemption %s, which is not in force."
                .formatted(id),
            "Ask for changes, so that gate, review and approval run again.");
      }
    }
  }
}
