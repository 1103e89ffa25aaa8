package org.countersign.core.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.team.Role;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** The pack's files by path. A task keeps the pack that it was submitted under. */
public record Pack(SortedMap<String, String> files) {
  /** What a brief's class picks. */
  public record Treatment(String flow, Role role, Tier tier, int reviews) {}

  /** The pack that this release ships, as resources that the caller opens by name. */
  public static Pack shipped(Function<String, @Nullable InputStream> resources) {
    List<String> paths =
        new ArrayList<>(
            List.of("constitution.md", "classes.yaml", "flows/change.yaml", "flows/report.yaml"));
    for (Role role : Role.values()) {
      paths.add("roles/" + role.word() + ".md");
    }
    SortedMap<String, String> files = new TreeMap<>();
    for (String path : paths) {
      try (InputStream in = resources.apply("/countersign/pack/" + path)) {
        files.put(path, new String(Objects.requireNonNull(in, path).readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Pack(files);
  }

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

  /** An older pack lacks the roles that came after it. */
  public boolean has(Role role) {
    return files.containsKey("roles/" + role.word() + ".md");
  }

  public String constitution() {
    return file("constitution.md");
  }

  String role(Role role) {
    return file("roles/" + role.word() + ".md");
  }

  private String file(String path) {
    return Objects.requireNonNull(files.get(path), "The pack lacks " + path);
  }
}
