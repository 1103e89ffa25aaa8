package org.countersign.core.pack;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Role;
import org.countersign.core.team.RoleTool;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** The pack's files by path. A task keeps the pack that it was submitted under. */
public record Pack(SortedMap<String, String> files) {
  static final String RULES = "organisation-rules.json";
  static final String WITHHELD = "withheld-tools.json";
  private static final String CLASSES = "classes.yaml";

  /**
   * What a brief's class picks.
   *
   * @param effort null where the class leaves it to the team file
   * @param scout whether a scout goes first, unless the brief's Paths say where to look
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Treatment(
      String flow,
      Role role,
      Tier tier,
      int reviews,
      @Nullable Effort effort,
      boolean scout,
      @Nullable String description) {
    public Treatment(String flow, Role role, Tier tier, int reviews) {
      this(flow, role, tier, reviews, null, false, null);
    }
  }

  public Treatment treatment(BriefClass briefClass) {
    Object classes = new Load(LoadSettings.builder().build()).loadFromString(file(CLASSES));
    JsonNode row = Json.MAPPER.valueToTree(classes).required(briefClass.word());
    return Json.MAPPER.treeToValue(row, Treatment.class);
  }

  /** For one task of a team's own class, which takes the place of the class that it counts as. */
  Pack treating(BriefClass countsAs, Treatment treatment, String flowText) {
    SortedMap<String, String> changed = new TreeMap<>(files);
    changed.put(CLASSES, Json.write(Map.of(countsAs.word(), treatment)));
    changed.put("flows/" + treatment.flow() + ".yaml", flowText);
    return new Pack(changed);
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

  /** What the organisation has added to the constitution. */
  public List<String> organisationRules() {
    return List.of(Json.read(files.getOrDefault(RULES, "[]"), String[].class));
  }

  /** These ceilings, and under them one without the tools that were taken from the role. */
  public Ceilings bound(Ceilings above, Role role) {
    List<String> withheld =
        Json.MAPPER
            .readTree(files.getOrDefault(WITHHELD, "{}"))
            .path(role.word())
            .valueStream()
            .map(JsonNode::asString)
            .toList();
    if (withheld.isEmpty()) {
      return above;
    }
    List<String> hosts = withheld.contains(RoleTool.NETWORK.word()) ? List.of() : null;
    return above.and(
        Ceilings.Owner.ROLE,
        new Ceiling(
            null,
            hosts,
            hosts,
            withheld.contains(RoleTool.WEB_SEARCH.word()) ? false : null,
            null,
            withheld.contains(RoleTool.WRITE.word()) ? PathRules.of(List.of()) : null,
            null,
            null));
  }

  /** The role's text, and after it the skills that are meant for that role. */
  public String role(Role role) {
    return file("roles/" + role.word() + ".md") + skillsOf(role);
  }

  /** Each starts with a line break. */
  public String skillsOf(Role role) {
    return skills().stream()
        .filter(skill -> skill.roles().contains(role))
        .map(skill -> "\n" + skill.text())
        .collect(Collectors.joining());
  }

  public List<Skill> skills() {
    return named("skills/", ".md").stream()
        .map(name -> Skill.parse(name, file("skills/" + name + ".md")))
        .toList();
  }

  public List<String> flowNames() {
    return named("flows/", ".yaml");
  }

  private List<String> named(String folder, String ending) {
    return files.keySet().stream()
        .filter(path -> path.startsWith(folder) && path.endsWith(ending))
        .map(path -> path.substring(folder.length(), path.length() - ending.length()))
        .toList();
  }

  private String file(String path) {
    return Objects.requireNonNull(files.get(path), "The pack lacks " + path);
  }
}
