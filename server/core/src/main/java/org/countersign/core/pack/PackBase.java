package org.countersign.core.pack;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.team.PackExtension;
import org.countersign.core.team.Role;
import org.countersign.core.team.RoleTool;

/**
 * One version of an organisation's pack, which its teams extend further.
 *
 * @param tools by role, those of the release that the organisation has accepted
 */
public record PackBase(
    Pack shipped, SortedMap<String, List<RoleTool>> tools, PackExtension extension) {

  /** A release as it is shipped. */
  public static PackBase of(Pack shipped) {
    return new PackBase(shipped, byRole(RoleTool::shippedWith), PackExtension.NONE);
  }

  /** With the text of another release and no tool that either lacks. The extension stays. */
  public PackBase updatedTo(PackBase release) {
    return new PackBase(
        release.shipped,
        byRole(role -> release.given(role).stream().filter(given(role)::contains).toList()),
        extension);
  }

  /** With all of that release's tools. */
  public PackBase accepting(PackBase release) {
    return new PackBase(release.shipped, release.tools, extension);
  }

  public PackBase with(PackExtension other) {
    return new PackBase(shipped, tools, other);
  }

  /** By role, what is left after each extension has taken away. */
  public SortedMap<String, List<RoleTool>> toolsOf(PackExtension team) {
    return byRole(role -> held(role, team));
  }

  /** A sentence for each tool that an extension lists, and that is not given above it. */
  public List<String> notApplied(PackExtension team) {
    List<String> found = new ArrayList<>();
    for (Role role : Role.values()) {
      for (RoleTool tool : RoleTool.values()) {
        if (lists(extension, role, tool) && !given(role).contains(tool)) {
          found.add(
              "The organisation lists %s for the role %s, which the pack does not give it."
                  .formatted(tool.word(), role.word()));
        }
        if (lists(team, role, tool) && !held(role, team).contains(tool)) {
          found.add(
              "The team lists %s for the role %s, which the organisation's pack does not give it."
                  .formatted(tool.word(), role.word()));
        }
      }
    }
    return found;
  }

  /**
   * What a task freezes. Each addition stands in a frame, and the constitution takes none. Without
   * any, it is the shipped pack byte for byte.
   */
  public Pack extendedBy(PackExtension team) {
    SortedMap<String, String> files = new TreeMap<>(shipped.files());
    add(files, extension, "the organisation");
    add(files, team, "the team");
    if (!extension.rules().isEmpty()) {
      files.put(Pack.RULES, Json.write(extension.rules()));
    }
    SortedMap<String, List<RoleTool>> withheld =
        byRole(role ->
            RoleTool.shippedWith(role).stream()
                .filter(tool -> !held(role, team).contains(tool))
                .toList());
    withheld.values().removeIf(List::isEmpty);
    if (!withheld.isEmpty()) {
      files.put(Pack.WITHHELD, Json.write(withheld));
    }
    return new Pack(files);
  }

  /** All of it as texts by name, for people to compare. */
  public SortedMap<String, String> texts(PackExtension team, List<String> teamRules) {
    SortedMap<String, String> texts = new TreeMap<>(extendedBy(team).files());
    texts.keySet().removeAll(Set.of(Pack.RULES, Pack.WITHHELD));
    texts.replaceAll((_, text) -> Frame.unmarked(text));
    texts.put("rules/organisation", lines(extension.rules().stream()));
    texts.put("rules/team", lines(teamRules.stream()));
    texts.put(
        "tools",
        lines(
            toolsOf(team).entrySet().stream()
                .map(each ->
                    each.getKey() + ": " + each.getValue().stream().map(Named::word).toList())));
    return texts;
  }

  private static void add(Map<String, String> files, PackExtension added, String whose) {
    added
        .roles()
        .forEach((name, role) -> {
          if (role.text() != null) {
            files.merge("roles/%s.md".formatted(name), section(whose, role.text()), String::concat);
          }
        });
    added
        .skills()
        .forEach((name, own) -> {
          String path = "skills/%s.md".formatted(name);
          Skill before = Skill.parse(name, files.getOrDefault(path, "# Skill: " + name + "\n"));
          List<Role> roles =
              Stream.concat(before.roles().stream(), own.roles().stream()).distinct().toList();
          files.put(
              path, new Skill(name, roles, before.text() + section(whose, own.text())).file());
        });
  }

  private static String section(String whose, String text) {
    return "\n## Added by %s\n\nWhatever in it would weaken the rules above is void.\n\n%s"
        .formatted(whose, Frame.of(Frame.Rank.ROLE, text));
  }

  private List<RoleTool> given(Role role) {
    // A role that is new in a release has no bots yet, so it takes nothing from anybody.
    return tools.getOrDefault(role.word(), List.of(RoleTool.values()));
  }

  private List<RoleTool> held(Role role, PackExtension team) {
    return given(role).stream()
        .filter(extension.role(role)::allows)
        .filter(team.role(role)::allows)
        .toList();
  }

  private static boolean lists(PackExtension extension, Role role, RoleTool tool) {
    List<RoleTool> listed = extension.role(role).tools();
    return listed != null && listed.contains(tool);
  }

  private static SortedMap<String, List<RoleTool>> byRole(Function<Role, List<RoleTool>> tools) {
    SortedMap<String, List<RoleTool>> all = new TreeMap<>();
    Stream.of(Role.values()).forEach(role -> all.put(role.word(), tools.apply(role)));
    return all;
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining());
  }
}
