package org.countersign.core.imports;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.team.TeamDocument;

/** Reads what {@code config.ini} says beside its bots. */
record WoufSettings(Plan plan, Values config) {
  /** WOUF splits a list on commas and white space. */
  static List<String> words(String list) {
    return Stream.of(list.split("[,\\s]+", -1))
        .filter(word -> !word.isEmpty() && !word.equalsIgnoreCase("none"))
        .toList();
  }

  void read() {
    config.skip("team\\.name", Why.OWN);
    config.copy("team.autonomy", "autonomy");
    isolation();
    gate();
    config.copy("budget.per_run", "budget", "per_run", "tokens");
    config.copy("budget.per_day", "budget", "per_day", "tokens");
    plan.extend(
        config.item("classify.security_globs"),
        List.of("sensitive_paths"),
        List.of(),
        words(config.text("classify.security_globs")).stream().map(WoufBriefs::narrowed).toList());
    config.below("class").forEach(this::ownClass);
    config.skip(
        "runner\\.[^.]+\\.(auth|login.*)",
        "No credential is imported. Store the provider's key with `countersign secret set`.");
    config.skip(
        "runner\\.[^.]+\\.(strong|mid|light)|environment\\.(memory|timeout_minutes)|team\\.runner|budget\\.per_day\\..*|egress\\.(allow|needs\\..*)",
        Why.NO_BOT);
    config.skip("runner\\..*", Why.HARNESS);

    config.close();
  }

  private void isolation() {
    for (String key : List.of("environment.network", "flow.gate_network")) {
      config.skip(
          Pattern.quote(key), config.word(key).matches("none|egress") ? Why.HOLDS : Why.LOOSENS);
    }
    config.skip(
        "environment\\.mode",
        config.word("environment.mode").equals("host") ? Why.LOOSENS : Why.OPERATOR);
    config.skip("environment\\.(engine|docker_host|image|user|setup)|egress\\.proxy", Why.OPERATOR);
    config.skip(
        "egress\\.private|guard\\.(write_roots|lead_write|lead_run|lead_env)|runner\\.[^.]+\\.host_command",
        Why.LOOSENS);
    config.skip("guard\\.secret_dirs", Why.HOLDS);
    config.keys("runner\\.[^.]+\\.command").stream()
        .filter(key -> config.text(key).matches("(?s).*--(dangerously|yolo|permission-mode).*"))
        .forEach(key -> config.skip(Pattern.quote(key), Why.LOOSENS));
  }

  /** The one value that is replaced, since a team cannot be made without a gate. */
  private void gate() {
    String gate = config.text("flow.gate");
    if (gate.contains("WOUF_")) {
      config.skip("flow\\.gate", "It uses a variable of WOUF's, which a gate does not get here.");
    } else if (!gate.isEmpty()) {
      plan.replace(
          config.items("flow.gate"),
          List.of(TeamDocument.REPOSITORIES, plan.repository(), "gate"),
          gate);
    }
    config.skip("gate\\.main", Why.OWN);
  }

  private void ownClass(String name) {
    String at = "class." + name + ".";
    String all = Pattern.quote(at) + ".*";
    if (Named.parse(BriefClass.class, name).isPresent()) {
      config.skip(all, "The pack's own classes cannot be changed. Add a class with another name.");
      return;
    }
    String steps = config.word(at + "steps");
    Matcher review = Pattern.compile("review(?:\\s*\\*\\s*(\\d))?").matcher(steps);
    String source = at + (steps.isEmpty() ? "reviews" : "steps");
    String reviews =
        steps.isEmpty()
            ? config.text(source)
            : review.find() ? Objects.requireNonNullElse(review.group(1), "1") : "0";
    Map<String, Object> own = Crew.mapping("flow", "change");
    if (reviews.equals("0")) {
      config.skip(Pattern.quote(source), "Every change gets at least one review here.");
    } else if (!reviews.isEmpty()) {
      own.put("reviews", reviews);
    }
    Stream.of("tier", "effort")
        .filter(key -> config.has(at + key))
        .forEach(key -> own.put(key, config.word(at + key)));
    List<Item> from = config.items(at + "tier", at + "effort", reviews.equals("0") ? "" : source);
    if (plan.set(from, List.of("classes", name), own) && steps.matches(".*(scout|research).*")) {
      plan.skip(
          config.item(source),
          "Its scout and research steps are left out. A brief can ask for a scout.");
    }
  }
}
