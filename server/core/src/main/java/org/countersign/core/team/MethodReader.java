package org.countersign.core.team;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Glob;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads classes, flows and gates. What needs the pack is judged by {@code Repertoire}. */
final class MethodReader {
  static final List<String> CLASS_KEYS =
      List.of("flow", "description", "role", "tier", "effort", "reviews", "security");
  static final List<String> GATE_KEYS = List.of("paths", "command");

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,30}");
  private static final int MOST = 30;
  private static final int MOST_REVIEWS = 3;
  private static final int LONGEST_DESCRIPTION = 200;

  private MethodReader() {}

  static OwnMethod read(Keys team) {
    return new OwnMethod(
        named(team, "classes", MethodReader::ownClass),
        named(team, "flows", MethodReader::flow),
        ExtensionFile.ofTeam(team));
  }

  static Map<String, PathGate> gates(Keys repository) {
    return named(repository, "gates", MethodReader::gate);
  }

  static <T> Map<String, T> named(Keys keys, String key, BiFunction<String, Value, T> reader) {
    Map<String, T> read = new TreeMap<>();
    for (Yaml.Entry entry : keys.find(key).map(all -> all.mapping().entries()).orElse(List.of())) {
      String name = entry.key().text();
      Value inList = new Value(key, entry.key().place(), entry.key());
      if (!NAME.matcher(name).matches()) {
        throw inList.refusal(
            "bad-name",
            "cannot have the name " + Printable.quoted(name),
            "Use up to 31 lower-case letters (a to z), digits and hyphens, starting with a letter.");
      }
      if (read.size() == MOST) {
        throw inList.bad("has more than %d entries".formatted(MOST), "Remove some.");
      }
      read.put(name, reader.apply(name, new Value(name, entry.key().place(), entry.value())));
    }
    return read;
  }

  private static OwnClass ownClass(String name, Value value) {
    if (Named.parse(BriefClass.class, name).isPresent()) {
      throw value.refusal(
          "duplicate-name", "is a class of the pack", "Give the team's class another name.");
    }
    Keys keys = new Keys(value, "a class", CLASS_KEYS);
    OwnClass own =
        new OwnClass(
            keys.required("flow").text(),
            keys.optional("description", MethodReader::description),
            keys.optional("role", MethodReader::role),
            keys.optional("tier", each -> each.oneOf(Tier.class)),
            keys.optional("effort", each -> each.oneOf(Effort.class)),
            // Left empty, either is refused: taken as absent, it could lift a rule.
            keys.mentioned("reviews").map(MethodReader::reviews).orElse(null),
            keys.mentioned("security").map(Value::yesOrNo).orElse(false));
    boolean onlyStrong = own.security() || own.role() == Role.DECIDE || own.role() == Role.PLANNER;
    if (onlyStrong && own.tier() != null && own.tier() != Tier.STRONG) {
      throw keys.required("tier")
          .bad("must be strong for security work, decisions and plans", "Remove it.");
    }
    if (own.security() && own.reviews() != null && own.reviews() < 2) {
      throw keys.required("reviews").bad("must be 2 or more for security work", "Remove it.");
    }
    return own;
  }

  private static String description(Value value) {
    String text = value.text().replaceAll("\\s++", " ");
    if (text.length() > LONGEST_DESCRIPTION || !Printable.line(text).equals(text)) {
      throw value.bad(
          "must be plain text of at most %d characters".formatted(LONGEST_DESCRIPTION),
          "Say in one sentence what the class is for.");
    }
    return text;
  }

  private static Role role(Value value) {
    Role role = value.oneOf(Role.class);
    if (role.judges() || role == Role.LEAD) {
      throw value.bad(
          "cannot be %s, which does none of the work".formatted(role.word()),
          "Name the role of the bot that does it, such as worker.");
    }
    return role;
  }

  private static int reviews(Value value) {
    int reviews = Quantities.count(value);
    if (reviews > MOST_REVIEWS) {
      throw value.bad("cannot be more than %d".formatted(MOST_REVIEWS), "Write 1, 2 or 3.");
    }
    return reviews;
  }

  private static JsonNode flow(String name, Value value) {
    String start = FlowFile.check(value, name).start();
    ObjectNode flow = Json.MAPPER.createObjectNode();
    // Always written out, since the difference of two policies does not see the order of steps.
    flow.put("start", start);
    YamlWriter.tree(value.mapping())
        .forEachEntry((key, member) -> {
          if (!key.matches("(?i)name|start")) {
            flow.set(key.toLowerCase(Locale.ROOT), member);
          }
        });
    try {
      // As tasks will read it, with its aliases expanded.
      FlowFile.check(OwnMethod.flowText(name, flow), name);
    } catch (Refusal refusal) {
      throw value.place().refusal(refusal);
    }
    return flow;
  }

  private static PathGate gate(String name, Value value) {
    if (name.equals(GateCommand.DEFAULT)) {
      throw value.refusal(
          "duplicate-name", "is the name of the repository's own command", "Give it another name.");
    }
    Keys keys = new Keys(value, "a gate", GATE_KEYS);
    List<String> paths = keys.list("paths", each -> each.parsed(Glob::parse).pattern());
    if (paths.isEmpty()) {
      throw keys.missing("paths", "List what it tests, as in \"paths: [web/**]\".");
    }
    return new PathGate(paths, keys.required("command").text());
  }
}
