package org.countersign.core.team;

import java.util.List;
import org.countersign.core.text.Printable;

/** Reads the rules that a team adds to the constitution. */
final class TeamRules {
  static final int MOST = 50;
  static final int LONGEST = 1000;

  private TeamRules() {}

  static List<String> read(Keys team) {
    List<String> rules = team.list("rules", TeamRules::rule);
    if (rules.size() > MOST) {
      throw team.required("rules")
          .bad(
              "has more than %d entries".formatted(MOST),
              "Move what describes the repository into its AGENTS.md.");
    }
    return rules;
  }

  // One line with nothing hidden, so that whoever approves it sees all that a bot will read.
  private static String rule(Value value) {
    String rule = value.text().replaceAll("\\s++", " ");
    if (rule.length() > LONGEST) {
      throw value.bad(
          "has an entry of more than %d characters".formatted(LONGEST),
          "Split it into several rules.");
    }
    if (!Printable.line(rule).equals(rule)) {
      throw value.bad(
          "has a hidden character in " + Printable.quoted(rule), "Type the rule again.");
    }
    return rule;
  }
}
