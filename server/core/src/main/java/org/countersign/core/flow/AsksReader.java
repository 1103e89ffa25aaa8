package org.countersign.core.flow;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.team.ExtraArguments;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Keys;
import org.countersign.core.team.Names;
import org.countersign.core.team.Role;
import org.countersign.core.team.Tier;
import org.countersign.core.team.Value;
import org.countersign.core.team.Yaml;

/** Reads what a step asks of its bot. */
final class AsksReader {
  static final List<String> KEYS =
      List.of(
          "role",
          "provider",
          "model",
          "tier",
          "focus",
          "skills",
          "history",
          "sandbox",
          "background_tasks",
          "arguments");
  private static final int LONGEST_PROSE = 2000;

  private AsksReader() {}

  static Flow.Asks read(Keys step) {
    Optional<Value> named =
        step.find("skills").filter(each -> each.node() instanceof Yaml.Sequence);
    return new Flow.Asks(
        named.isEmpty() && isOn(step, "skills"),
        isOn(step, "background_tasks"),
        step.find("arguments").map(AsksReader::arguments).orElse(Map.of()),
        step.optional("role", value -> value.oneOf(Role.class)),
        step.optional("provider", Names::member),
        step.optional("model", Names::model),
        step.optional("tier", value -> value.oneOf(Tier.class)),
        named.map(Value::items).orElse(List.of()).stream()
            .map(skill -> FlowReader.name(skill, skill.text()))
            .distinct()
            .toList(),
        isOn(step, "history"),
        // Left empty, it is refused: taken as absent, it would lift a bound.
        step.mentioned("sandbox").map(CeilingFile::ofStep).orElse(null),
        step.optional("focus", AsksReader::prose));
  }

  /** Only a reviewer's verdict counts, and no bot that judges or leads does the work. */
  static void requireRoleFits(Keys step, Kind kind, boolean aside) {
    Value value = step.find("role").orElse(null);
    if (value == null) {
      return;
    }
    Role role = value.oneOf(Role.class);
    if (kind == Kind.EVALUATOR && !aside && role != Role.REVIEW) {
      throw value.bad(
          "must be review for an evaluator that blocks", "Remove it, or add \"advisory: true\".");
    }
    if (role == Role.LEAD || role == Role.SECURITY || (kind == Kind.AGENT && role.judges())) {
      throw value.bad(
          "cannot be %s at this step".formatted(role.word()),
          "Name a role that does work, such as worker.");
    }
    if (role == Role.SCOUT && !aside) {
      throw value.bad("cannot be scout at a step that writes", "Remove \"read_only: false\".");
    }
  }

  static String prose(Value value) {
    if (value.text().length() > LONGEST_PROSE) {
      throw value.bad("has more than %d characters".formatted(LONGEST_PROSE), "Shorten it.");
    }
    return value.text();
  }

  private static boolean isOn(Keys step, String key) {
    return step.find(key).map(Value::yesOrNo).orElse(false);
  }

  private static Map<Harness, List<String>> arguments(Value lists) {
    Map<Harness, List<String>> arguments = new EnumMap<>(Harness.class);
    for (Value list : lists.members()) {
      Harness harness =
          Named.parse(Harness.class, list.key())
              .orElseThrow(() -> list.bad("is no harness", "Write claude or codex."));
      List<String> words = list.items().stream().map(Value::verbatim).toList();
      try {
        arguments.put(harness, ExtraArguments.checked(harness, words));
      } catch (Refusal refusal) {
        throw list.place().refusal(refusal);
      }
    }
    return Map.copyOf(arguments);
  }
}
