package org.countersign.core.pack;

import java.util.Objects;
import java.util.SortedMap;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.team.Role;
import org.countersign.core.team.Tier;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** The pack's files by path. A task keeps the pack that it was submitted under. */
public record Pack(SortedMap<String, String> files) {
  /** What a brief's class picks. */
  public record Treatment(String flow, Role role, Tier tier, int reviews) {}

  public Treatment treatment(BriefClass briefClass) {
    Object classes = new Load(LoadSettings.builder().build()).loadFromString(file("classes.yaml"));
    JsonNode row = Json.MAPPER.valueToTree(classes).required(briefClass.word());
    return new Treatment(
        row.required("flow").asString(),
        Named.parse(Role.class, row.required("role").asString()).orElseThrow(),
        Named.parse(Tier.class, row.required("tier").asString()).orElseThrow(),
        row.required("reviews").asInt());
  }

  public String flowText(String name) {
    return file("flows/" + name + ".yaml");
  }

  String constitution() {
    return file("constitution.md");
  }

  String role(Role role) {
    return file("roles/" + role.word() + ".md");
  }

  private String file(String path) {
    return Objects.requireNonNull(files.get(path), "The pack lacks " + path);
  }
}
