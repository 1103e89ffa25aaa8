package org.countersign.core.harness;

import org.countersign.core.Json;
import tools.jackson.databind.node.ObjectNode;

/** What a harness asks its model to answer in. */
final class ResultSchemas {
  private static final String WORKER =
      """
      {"type": "object", "required": ["status", "summary"], "properties": {
        "status": {"type": "string", "enum": ["done", "question", "blocked"]},
        "summary": {"type": "string",
          "description": "What you did, your one question, or what blocks you"},
        "options": {"type": "array", "items": {"type": "string"},
          "description": "If your question is a choice: 2 to 9 options, one line each. Else empty"},
        "remember": {"type": "array", "items": {"type": "string"},
          "description": "Usually empty. Up to three lasting facts that later tasks need and the files do not tell, each a title line and then its text. A person confirms them first"},
        "flags": {"type": "array", "items": {"type": "string"},
          "description": "Anything that a person should know"}}}
      """;

  private static final String REVIEW =
      """
      {"type": "object", "required": ["verdict", "commit"], "properties": {
        "verdict": {"type": "string", "enum": ["approve", "changes"]},
        "commit": {"type": "string", "description": "The full id of the commit that you reviewed"},
        "findings": {"type": "array", "items": {"type": "string"},
          "description": "Each thing that must change, with its file"},
        "flags": {"type": "array", "items": {"type": "string"},
          "description": "Anything that a person should know"}}}
      """;

  private static final String DECIDE =
      """
      {"type": "object", "required": ["status", "summary"], "properties": {
        "status": {"type": "string", "enum": ["done", "question", "blocked"]},
        "summary": {"type": "string",
          "description": "The reasons for your choice, your one question, or what blocks you"},
        "options": {"type": "array", "items": {"type": "string"},
          "description": "The 2 to 9 options as the brief has them, in its order, one line each"},
        "choice": {"type": "integer", "description": "The option's number, from 1; 0 for none"},
        "risk": {"type": "string", "description": "What could still go wrong with it"},
        "reversible": {"type": "boolean",
          "description": "Whether it can be undone at little cost, with nothing lost, sent or paid"},
        "flags": {"type": "array", "items": {"type": "string"},
          "description": "Anything that a person should know"}}}
      """;

  private ResultSchemas() {}

  static ObjectNode of(Assignment assignment) {
    return switch (assignment.role()) {
      case SECURITY -> SecurityResult.schema();
      case REVIEW -> Json.MAPPER.readTree(REVIEW).asObject();
      case DECIDE -> Json.MAPPER.readTree(DECIDE).asObject();
      default -> Json.MAPPER.readTree(WORKER).asObject();
    };
  }

  /** OpenAI's strict mode wants each member required, and no other allowed. */
  static ObjectNode strict(Assignment assignment) {
    ObjectNode schema = of(assignment).put("additionalProperties", false);
    schema.path("properties").propertyNames().forEach(schema.putArray("required")::add);
    return schema;
  }
}
