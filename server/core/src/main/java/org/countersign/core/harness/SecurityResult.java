package org.countersign.core.harness;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.security.FindingKind;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The security bot's result: findings under each of the ten checks, and no verdict of its own. */
final class SecurityResult {
  private SecurityResult() {}

  static ObjectNode schema() {
    ObjectNode checks = Json.MAPPER.createObjectNode();
    for (SecurityCheck check : SecurityCheck.values()) {
      ObjectNode finding = Json.MAPPER.createObjectNode();
      ArrayNode kinds = finding.putObject("kind").put("type", "string").putArray("enum");
      FindingKind.under(check).forEach(kind -> kinds.add(kind.word()));
      finding.putObject("detail").put("type", "string");
      checks.putObject(check.word()).put("type", "array").set("items", closed(finding));
    }
    ObjectNode result = Json.MAPPER.createObjectNode();
    result
        .putObject("commit")
        .put("type", "string")
        .put("description", "The full id of the commit that you checked");
    result.set("checks", closed(checks));
    result.putObject("flags").put("type", "array").putObject("items").put("type", "string");
    ObjectNode schema = closed(result);
    schema.putArray("required").add("commit").add("checks");
    return schema;
  }

  private static ObjectNode closed(ObjectNode members) {
    ObjectNode schema =
        Json.MAPPER.createObjectNode().put("type", "object").put("additionalProperties", false);
    members.propertyNames().forEach(schema.putArray("required")::add);
    return schema.set("properties", members);
  }

  /** Whatever cannot be placed in the table makes the whole report void, and is never skipped. */
  static ReviewReport read(JsonNode checks, String commit, List<String> flags) {
    List<SecurityFinding> findings = new ArrayList<>();
    for (SecurityCheck check : SecurityCheck.values()) {
      JsonNode found = checks.path(check.word());
      if (!found.isArray()) {
        return new ReviewReport.Missing(
            "The bot's result has no list of findings for the check %s. It must have one for each of the ten, empty or not."
                .formatted(check.word()));
      }
      List<FindingKind> kinds = FindingKind.under(check);
      for (JsonNode finding : found) {
        FindingKind kind =
            Named.parse(FindingKind.class, finding.path("kind").stringValue(""))
                .filter(kinds::contains)
                .orElse(null);
        String detail = BotText.cut(finding.path("detail").stringValue(""), BotResult.LONGEST_ITEM);
        if (kind == null || detail.isEmpty()) {
          return new ReviewReport.Missing(
              "Each finding of the check %s must have a detail, and one of these kinds: %s."
                  .formatted(
                      check.word(),
                      String.join(", ", kinds.stream().map(FindingKind::word).toList())));
        }
        findings.add(new SecurityFinding(check, kind, detail));
      }
    }
    if (checks.size() > SecurityCheck.values().length) {
      return new ReviewReport.Missing("The bot's result has a check that is not one of the ten.");
    }
    return new ReviewReport.Checked(commit, fitting(findings), flags);
  }

  /** The first of each row is always kept, so that no flood of small findings can hide a HALT. */
  private static List<SecurityFinding> fitting(List<SecurityFinding> all) {
    Set<List<?>> rows = new HashSet<>();
    List<SecurityFinding> kept = new ArrayList<>();
    for (SecurityFinding finding : all) {
      if (rows.add(List.of(finding.check(), finding.kind()))
          || kept.size() < BotResult.MOST_ITEMS) {
        kept.add(finding);
      }
    }
    return List.copyOf(kept);
  }
}
