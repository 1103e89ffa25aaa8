package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an organisation or a team adds to the pack. It is kept apart from the shipped text, so that
 * a release replaces only that.
 *
 * @param rules an organisation's. A team has its own at the top of its file.
 * @param roles by the role's word
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PackExtension(
    List<String> rules, Map<String, OwnRole> roles, Map<String, OwnSkill> skills) {
  public static final PackExtension NONE = new PackExtension(List.of(), Map.of(), Map.of());

  public PackExtension {
    rules = rules == null ? List.of() : List.copyOf(rules);
    // Sorted, because the JSON is digested.
    Map<String, OwnRole> saying = new TreeMap<>(roles == null ? Map.of() : roles);
    saying.values().removeIf(OwnRole.NONE::equals);
    roles = Collections.unmodifiableMap(saying);
    skills = skills == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(skills));
  }

  /**
   * An addition to one of the pack's roles.
   *
   * @param tools the most that it may use. Null sets no bound.
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record OwnRole(
      @Nullable String text,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean readOnly,
      @Nullable List<RoleTool> tools) {
    static final OwnRole NONE = new OwnRole(null, false, null);

    public boolean allows(RoleTool tool) {
      return !(readOnly && tool == RoleTool.WRITE) && (tools == null || tools.contains(tool));
    }

    private OwnRole narrowedAs(OwnRole now) {
      boolean narrower = Stream.of(RoleTool.values()).filter(now::allows).allMatch(this::allows);
      return narrower ? new OwnRole(text, now.readOnly, now.tools) : this;
    }

    private OwnRole and(OwnRole below) {
      return new OwnRole(
          joined(text, below.text),
          readOnly || below.readOnly,
          tools == null && below.tools == null
              ? null
              : Stream.of(RoleTool.values()).filter(this::allows).filter(below::allows).toList());
    }
  }

  /**
   * A new skill, or an addition to the one of its name.
   *
   * @param roles those whose every prompt holds it
   */
  public record OwnSkill(
      @JsonProperty("for") @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Role> roles,
      String text) {
    public OwnSkill {
      roles = roles == null ? List.of() : roles.stream().distinct().sorted().toList();
    }

    private OwnSkill and(OwnSkill below) {
      return new OwnSkill(
          Stream.concat(roles.stream(), below.roles.stream()).toList(),
          Objects.requireNonNull(joined(text, below.text)));
    }
  }

  public OwnRole role(Role role) {
    return roles.getOrDefault(role.word(), OwnRole.NONE);
  }

  /** Whether the other differs in more than fewer tools. No code can tell if a text is stricter. */
  public boolean isWidenedBy(PackExtension now) {
    return !narrowedAs(now).equals(now);
  }

  /** This, with each narrowing that {@code now} has made. */
  PackExtension narrowedAs(PackExtension now) {
    Map<String, OwnRole> narrowed = new TreeMap<>();
    for (Role role : Role.values()) {
      narrowed.put(role.word(), role(role).narrowedAs(now.role(role)));
    }
    return new PackExtension(rules, narrowed, skills);
  }

  /** The roles and skills of both as one team's, for a team that leaves its organisation. */
  public PackExtension foldedInto(PackExtension team) {
    Map<String, OwnRole> allRoles = new TreeMap<>(roles);
    team.roles.forEach((name, role) -> allRoles.merge(name, role, OwnRole::and));
    Map<String, OwnSkill> allSkills = new TreeMap<>(skills);
    team.skills.forEach((name, skill) -> allSkills.merge(name, skill, OwnSkill::and));
    return new PackExtension(List.of(), allRoles, allSkills);
  }

  private static @Nullable String joined(@Nullable String above, @Nullable String below) {
    if (above == null || below == null) {
      return above == null ? below : above;
    }
    return below.contains(above) ? below : above + "\n\n" + below;
  }
}
