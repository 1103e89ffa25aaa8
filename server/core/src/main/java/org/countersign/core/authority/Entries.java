package org.countersign.core.authority;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.signature.Unverifiable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns recorded acts into the kind and data of an entry, and back. */
public final class Entries {
  private static final Map<String, Class<? extends Act.Recorded>> ACTS =
      Map.ofEntries(
          Map.entry("halt-raised", Act.RaiseHalt.class),
          Map.entry("halt-retracted", Act.RetractHalt.class),
          Map.entry("exemption-granted", Act.Exempt.class),
          Map.entry("exemption-revoked", Act.RevokeExemption.class),
          Map.entry("requested", Act.Ask.class),
          Map.entry("request-approved", Act.Allow.class),
          Map.entry("request-declined", Act.Decline.class),
          Map.entry("instrument-revoked", Act.Revoke.class),
          Map.entry("condition-verified", Act.VerifyCondition.class),
          Map.entry("waiver-used", Act.UseWaiver.class),
          Map.entry("clearance-used", Act.UseClearance.class),
          Map.entry("access-used", Act.UseAccess.class),
          Map.entry("grant-used", Act.UseGrant.class),
          Map.entry("grant-merge-authorised", Act.MergeUnderGrant.class),
          Map.entry("signer-removed", Act.RemoveSigner.class));
  private static final Map<String, Class<? extends Terms.Change>> CHANGES =
      Map.of(
          "policy-applied",
          Terms.Policy.class,
          "roster-changed",
          Terms.Roles.class,
          "secret-set",
          Terms.Secret.class,
          "signer-added",
          Terms.Signer.class,
          "rotation-allowed",
          Terms.Rotation.class,
          "peer-changed",
          Terms.Pairing.class);

  private Entries() {}

  public static boolean knows(String kind) {
    return ACTS.containsKey(kind) || CHANGES.containsKey(kind);
  }

  public static String kindOf(Act.Recorded act) {
    Object value = act instanceof Act.Enact enact ? enact.change() : act;
    return Stream.concat(ACTS.entrySet().stream(), CHANGES.entrySet().stream())
        .filter(kind -> kind.getValue().isInstance(value))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  public static Map<String, JsonNode> dataOf(Act.Recorded act) {
    ObjectNode data =
        switch (act) {
          case Act.Enact(var change, var request) -> tree(change).put("request", request);
          case Act.Ask ask -> tree(ask).put("kind", ask.terms().kind().word());
          default -> tree(act);
        };
    Map<String, JsonNode> members = new HashMap<>();
    data.forEachEntry(members::put);
    return members;
  }

  /** Empty for a kind that does not bear on a team's standing. */
  static Optional<Act.Recorded> read(org.countersign.core.ledger.Act entry) {
    JsonNode data = entry.data();
    Class<? extends Terms.Change> change = CHANGES.get(entry.kind());
    Class<? extends Act.Recorded> act = ACTS.get(entry.kind());
    try {
      if (change != null) {
        return Optional.of(
            new Act.Enact(
                Json.MAPPER.treeToValue(data, change), data.path("request").stringValue(null)));
      }
      if (Act.Ask.class.equals(act)) {
        Terms.Kind kind = Json.MAPPER.treeToValue(data.required("kind"), Terms.Kind.class);
        return Optional.of(
            new Act.Ask(
                data.required("id").stringValue(),
                Json.MAPPER.treeToValue(data.required("terms"), kind.type())));
      }
      return act == null ? Optional.empty() : Optional.of(Json.MAPPER.treeToValue(data, act));
    } catch (JacksonException e) {
      throw new Unverifiable(
          "Entry %d holds terms that this release cannot read.".formatted(entry.index()), e);
    }
  }

  private static ObjectNode tree(Object value) {
    return Json.MAPPER.valueToTree(value);
  }
}
