package org.countersign.core.team;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.team.PackExtension.OwnRole;
import org.countersign.core.team.PackExtension.OwnSkill;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.countersign.core.text.TextFile;
import tools.jackson.databind.JsonNode;

/** Reads and writes an extension of the pack: an organisation's file, or a team's key pack. */
public final class ExtensionFile {
  static final List<String> TEAM_KEYS = List.of("roles", "skills");
  static final List<String> ROLE_KEYS = List.of("text", "read_only", "tools");
  static final List<String> SKILL_KEYS = List.of("for", "text");
  private static final List<String> ORGANISATION_KEYS = List.of("rules", "roles", "skills");
  private static final int LONGEST_TEXT = 8000;
  private static final Pattern CLAIMS_READING =
      Pattern.compile(
          "(?i)\\b(?:you\\s+are|this\\s+role\\s+is)\\s+(?:strictly\\s+|a\\s+)?read[- ]only");
  private static final Pattern FENCE = Pattern.compile("(?i)countersign:\\s*+(?:begin|end)");

  private ExtensionFile() {}

  /** An empty file extends nothing. */
  public static PackExtension parse(String text, String fileName) {
    String plain = TextFile.normalise(text);
    if (plain.lines().map(String::strip).allMatch(line -> line.isEmpty() || line.startsWith("#"))) {
      return PackExtension.NONE;
    }
    Keys keys =
        new Keys(TeamFile.document(plain, fileName), "an extension of the pack", ORGANISATION_KEYS);
    return read(TeamRules.read(keys), keys);
  }

  /** As {@link #parse} reads it. */
  public static String text(PackExtension extension) {
    return extension.equals(PackExtension.NONE) ? "" : TeamDocument.yamlOf(tree(extension));
  }

  /** With every value as text, as a {@link TeamDocument} has them. */
  public static JsonNode tree(PackExtension extension) {
    return TeamDocument.fromYaml(Json.write(extension), "pack");
  }

  static PackExtension ofTeam(Keys team) {
    return team.find("pack")
        .map(value -> read(List.of(), new Keys(value, "pack", TEAM_KEYS)))
        .orElse(PackExtension.NONE);
  }

  private static PackExtension read(List<String> rules, Keys keys) {
    return new PackExtension(
        rules,
        MethodReader.named(keys, "roles", ExtensionFile::role),
        MethodReader.named(keys, "skills", ExtensionFile::skill));
  }

  private static OwnRole role(String name, Value value) {
    List<String> known = Stream.of(Role.values()).map(Role::word).toList();
    Role role =
        Named.parse(Role.class, name)
            .orElseThrow(() -> value.bad("is no role of the pack", Spelling.advice(name, known)));
    Keys keys = new Keys(value, "a role", ROLE_KEYS);
    // Left empty, a bound is refused: taken as absent, it would be lifted.
    OwnRole own =
        new OwnRole(
            keys.optional("text", ExtensionFile::words),
            keys.mentioned("read_only").map(Value::yesOrNo).orElse(false),
            keys.mentioned("tools").map(ExtensionFile::tools).orElse(null));
    boolean shippedToRead = !RoleTool.shippedWith(role).contains(RoleTool.WRITE);
    boolean listsWrite = own.tools() != null && own.tools().contains(RoleTool.WRITE);
    boolean claims = own.text() != null && CLAIMS_READING.matcher(own.text()).find();
    if ((own.readOnly() || shippedToRead) ? listsWrite : (claims && own.allows(RoleTool.WRITE))) {
      throw value.refusal(
          "read-only-writes",
          "is called read-only, and holds the tool write",
          "Give it tools without write, or do not call it read-only.");
    }
    return own;
  }

  private static List<RoleTool> tools(Value value) {
    return value.items().stream()
        .map(each -> each.oneOf(RoleTool.class))
        .distinct()
        .sorted()
        .toList();
  }

  private static OwnSkill skill(String name, Value value) {
    Keys keys = new Keys(value, "a skill", SKILL_KEYS);
    return new OwnSkill(
        keys.list("for", each -> each.oneOf(Role.class)), words(keys.required("text")));
  }

  // With nothing hidden, so that whoever approves it sees all that a bot will read.
  private static String words(Value value) {
    String text = value.text();
    if (text.length() > LONGEST_TEXT) {
      throw value.bad(
          "has more than %d characters".formatted(LONGEST_TEXT), "Split it into several skills.");
    }
    if (!Printable.of(text).equals(text) || FENCE.matcher(text).find()) {
      throw value.bad("has a hidden character, or a fence of a rendered pack", "Type it again.");
    }
    return text;
  }
}
