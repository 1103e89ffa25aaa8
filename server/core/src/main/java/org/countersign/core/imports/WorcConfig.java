package org.countersign.core.imports;

import static org.countersign.core.team.TeamDocument.BOTS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.team.Harness;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.text.Place;
import tools.jackson.databind.JsonNode;

/** Reads worc's {@code config.yaml}. Each of its providers becomes a worker and a reviewer. */
record WorcConfig(Plan plan, Values config) {
  private static final int NEWEST = 39;
  private static final List<String> HIDDEN = List.of("**/.env", "secrets/**");

  static void readAll(Plan plan, Sources sources) {
    Map<String, JsonNode> flows = new LinkedHashMap<>();
    for (String file : sources.paths()) {
      boolean single = sources.paths().size() == 1;
      if (single || file.matches("(?i).*\\.ya?ml")) {
        JsonNode tree = TeamDocument.fromYaml(sources.text(file), file);
        if (tree.has("flow")) {
          flows.put(file, tree);
        } else if (tree.isObject()
            && (Sources.nameOf(file).matches("(?i)config\\.ya?ml")
                || (tree.has("schema_version") && !file.contains("example")))) {
          new WorcConfig(plan, new Values(plan, file, tree)).read(file);
        }
      }
    }
    flows.forEach(
        (file, tree) -> new WorcFlow(plan, sources, file, new Values(plan, file, tree)).read());
  }

  private void read(String file) {
    String version = config.text("schema_version");
    if (!version.matches("[0-9]{0,9}")
        || (!version.isEmpty() && Integer.parseInt(version) > NEWEST)) {
      throw new Place(file, 0)
          .refusal(
              "import-too-new",
              "its schema_version is not one of those up to %d.".formatted(NEWEST),
              "Import it with a later release.");
    }
    config.skip("schema_version", "It only tells how the file is read.");
    config.skip("repo\\.(url|base_branch)", Why.OWN);
    config.below("agents.providers").stream()
        .sorted(
            Comparator.comparing(id -> !config.isYes("agents.providers.%s.primary".formatted(id))))
        .forEach(this::provider);
    security();
    gates();
    config.skip("agents\\.max_.*", "A flow's loops set its rounds.");
    config.skip("agents\\.retry\\..*", "The server retries after an outage, at times of its own.");
    config.close();
  }

  private void provider(String id) {
    String at = "agents.providers." + id + ".";
    String all = Pattern.quote(at) + ".*";
    Harness cli = Crew.cli(id).orElse(null);
    config.skip(Pattern.quote(at + "command"), Why.HARNESS);
    if (cli == null
        || (config.has("agents.allowed") && !config.list("agents.allowed").contains(id))) {
      config.skip(all, "It is not among the agents that worc allows.");
      return;
    }
    String model = config.text(at + "model");
    if (Crew.isAlias(model)) {
      plan.skip(config.item(at + "model"), Crew.alias());
      model = "";
    }
    ProviderSpec provider =
        (model.isEmpty()
                ? Crew.provider(plan, cli)
                : Crew.providerOrNew(plan, cli, config.item(at + "model")))
            .orElse(null);
    if (provider == null) {
      config.skip(all, Crew.NO_MODEL);
      return;
    }
    String profile = config.word(at + "permission_profile");

    for (String role : List.of("worker", "review")) {
      String name = id + "-" + role;
      Map<String, Object> bot =
          Crew.mapping("name", name, "role", role, "harness", id, "provider", provider.name());
      bot.put(model.isEmpty() ? "tier" : "model", model.isEmpty() ? "strong" : model);
      if (!profile.matches("|workspace-write") && role.equals("worker")) {
        bot.put("sandbox", Map.of("write", List.of()));
      }
      List<Item> from =
          config.items(
              "agents.allowed",
              model.isEmpty() ? "" : at + "model",
              at + "primary",
              at + "permission_profile");
      if (plan.set(from, List.of(BOTS, name), bot)) {
        handling(at, name, role.equals("worker"));
      }
    }
    config.skip(all, Why.NO_BOT);
  }

  private void handling(String at, String bot, boolean works) {
    config.copy(at + "reasoning", BOTS, bot, "effort");
    if (config.has(at + "timeout_seconds")) {
      plan.set(
          config.item(at + "timeout_seconds"),
          List.of(BOTS, bot, "limits", "time"),
          config.text(at + "timeout_seconds") + "s");
    }
    if (config.word(at + "max_turns").matches("none|max")) {
      plan.skip(config.item(at + "max_turns"), Why.HOLDS);
    } else {
      config.copy(at + "max_turns", BOTS, bot, "limits", "turns");
    }
    if (works) {
      flag(at + "max_turns_gate", bot, "ask_at_turn_cap");
      flag(at + "background_tasks", bot, "background_tasks");
    }
    if (config.has(at + "extra_args")) {
      plan.set(
          config.item(at + "extra_args"),
          List.of(BOTS, bot, "arguments"),
          config.list(at + "extra_args"));
    }
    plan.extend(
        config.item("security.denied_read_paths"),
        List.of(BOTS, bot, "sandbox", "deny_read"),
        HIDDEN,
        config.list("security.denied_read_paths"));
    for (String key : config.keys("security\\.extra_environment\\..*")) {
      config.copy(
          key, BOTS, bot, "sandbox", "env", key.substring("security.extra_environment.".length()));
    }
  }

  private void flag(String key, String bot, String ours) {
    if (config.isYes(key)) {
      plan.set(config.item(key), List.of(BOTS, bot, ours), "true");
    } else {
      config.skip(Pattern.quote(key), Why.HOLDS);
    }
  }

  private void security() {
    config.skip(
        "security\\.strict_isolation",
        config.isYes("security.strict_isolation") ? Why.HOLDS : Why.LOOSENS);
    for (String key : List.of("security.disable_read_isolation", "security.allow_git_evidence")) {
      config.skip(Pattern.quote(key), config.isNo(key) ? Why.HOLDS : Why.LOOSENS);
    }
    config.skip("security\\.allowed_environment", Why.LOOSENS);
    config.skip("security\\.(denied_read_paths|extra_environment\\..*)", Why.NO_BOT);
    config.copy("security.trust_level", "trust_level");
    for (String key : List.of("denied_commands", "protected_paths")) {
      plan.extend(
          config.item("security." + key), List.of(key), List.of(), config.list("security." + key));
    }
  }

  private void gates() {
    if (config.has("checks.timeout_seconds")) {
      plan.set(
          config.item("checks.timeout_seconds"),
          List.of(TeamDocument.REPOSITORIES, plan.repository(), "gate_timeout"),
          config.text("checks.timeout_seconds") + "s");
    }
    for (String name : config.below("checks.command_sets")) {
      String at = "checks.command_sets." + name + ".";
      List<Item> from = new ArrayList<>(config.items(at + "paths"));
      List<String> commands = new ArrayList<>();
      for (String number : config.below(at + "commands")) {
        String command = at + "commands." + number + ".";
        if (config.has(command + "argv")) {
          from.addAll(config.items(command + "argv", command + "cwd"));
          String line =
              config.list(command + "argv").stream()
                  .map(WorcConfig::quoted)
                  .collect(Collectors.joining(" "));
          commands.add(
              config.has(command + "cwd")
                  ? "(cd %s && %s)".formatted(quoted(config.text(command + "cwd")), line)
                  : line);
        }
      }
      if (!commands.isEmpty()) {
        plan.set(
            from,
            List.of(TeamDocument.REPOSITORIES, plan.repository(), "gates", WorcFlow.name(name)),
            Crew.mapping(
                "paths",
                config.has(at + "paths") ? config.list(at + "paths") : List.of("**"),
                "command",
                String.join(" && ", commands)));
      }
    }
  }

  /** worc runs a list of words without a shell, so none of them may mean anything to one. */
  private static String quoted(String word) {
    return word.matches("[\\w./:,@%+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
