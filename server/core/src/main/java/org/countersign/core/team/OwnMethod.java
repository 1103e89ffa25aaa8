package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a team adds to the pack: classes and flows by name, and roles and skills.
 *
 * @param flows each as it stands in the team file, with every value as text
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record OwnMethod(
    Map<String, OwnClass> classes, Map<String, JsonNode> flows, @Nullable PackExtension pack) {
  public static final OwnMethod NONE = new OwnMethod(Map.of(), Map.of(), null);

  public OwnMethod {
    // Sorted, because the JSON is digested.
    classes = classes == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(classes));
    flows = flows == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(flows));
    // Absent when empty, so that a policy keeps its digest.
    pack = PackExtension.NONE.equals(pack) ? null : pack;
  }

  public PackExtension extension() {
    return pack == null ? PackExtension.NONE : pack;
  }

  /** One of its flows as a file of the pack. */
  public String flowText(String name) {
    return flowText(name, Objects.requireNonNull(flows.get(name), name));
  }

  static String flowText(String name, JsonNode flow) {
    return YamlWriter.text(
        Json.MAPPER.createObjectNode().put("name", name).setAll(flow.asObject()));
  }

  /** Only to remove a class, a flow or a role's tool is plainly narrower. */
  OwnMethod narrowedAs(OwnMethod now) {
    return new OwnMethod(
        kept(classes, now.classes),
        kept(flows, now.flows),
        extension().narrowedAs(now.extension()));
  }

  private static <T> Map<String, T> kept(Map<String, T> old, Map<String, T> now) {
    Map<String, T> kept = new TreeMap<>(old);
    kept.keySet().retainAll(now.keySet());
    return kept;
  }
}
