package org.countersign.core.request;

import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.signature.SshKey;

/** Tells terms as a sentence. */
public final class Wording {
  private Wording() {}

  /** {@code nameOf} turns the ledger's name for a person into the one to show. */
  public static String of(Terms terms, UnaryOperator<String> nameOf) {
    return switch (terms) {
      case Terms.Waiver waiver ->
          "Waive the check %s for %s%s%s."
              .formatted(
                  waiver.check().word(),
                  waiver.task() == null ? "any task in " + waiver.repository() : waiver.task(),
                  waiver.commit() == null ? "" : " at " + waiver.commit().shortId(),
                  waiver.paths().isEmpty()
                      ? ""
                      : ", allowing " + String.join(", ", waiver.paths()));
      case Terms.Clearance clearance ->
          "Clear one act: %s %s, with the digest %s."
              .formatted(clearance.act().word(), clearance.target(), clearance.digest());
      case Terms.Grant grant ->
          "Let the bots of team %s %s %s in %s."
              .formatted(
                  grant.holderName(),
                  grant.write() ? "read and write" : "read",
                  String.join(", ", grant.paths()),
                  grant.repository());
      case Terms.Access access ->
          "Let the runs of %s reach %s."
              .formatted(access.task(), String.join(", ", access.hosts()));
      case Terms.Dangers dangers ->
          dangers.count() == 1
              ? "Let %s make one dangerous change.".formatted(dangers.task())
              : "Let %s make %d dangerous changes.".formatted(dangers.task(), dangers.count());
      case Terms.Policy _ -> "Apply a team file that widens the team's policy.";
      case Terms.Roles(var person, var roles) ->
          roles.isEmpty()
              ? "Take %s off the roster.".formatted(nameOf.apply(person))
              : "Give %s the %s %s."
                  .formatted(
                      nameOf.apply(person),
                      roles.size() == 1 ? "role" : "roles",
                      roles.stream().map(TeamRole::word).collect(Collectors.joining(", ")));
      case Terms.Secret(var name) -> "Set the secret %s.".formatted(name);
      case Terms.Signer(var person, var key) ->
          "Accept approvals that %s signs with the SSH key %s."
              .formatted(nameOf.apply(person), SshKey.parse(key).fingerprint());
      case Terms.Pairing pairing ->
          pairing.how() == Terms.Pairing.How.PAIRED
              ? "Pair with %s, whose fingerprint is %s."
                  .formatted(pairing.peer(), pairing.fingerprint())
              : "Loosen the terms of the peer %s.".formatted(pairing.peer());
      case Terms.Rotation(var source) ->
          "Rotate the ledger's key" + (source == null ? "." : " to the one from " + source + ".");
    };
  }
}
