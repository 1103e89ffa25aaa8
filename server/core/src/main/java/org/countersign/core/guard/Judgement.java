package org.countersign.core.guard;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that a call meets, the strictest first. */
public record Judgement(List<GuardRule> rules) {
  public Judgement {
    rules =
        rules.stream()
            .distinct()
            .sorted(Comparator.comparing(GuardRule::answer).reversed().thenComparing(rule -> rule))
            .toList();
  }

  public GuardRule.Answer answer() {
    return rules.isEmpty() ? GuardRule.Answer.ALLOW : rules.getFirst().answer();
  }

  public Judgement and(GuardRule rule) {
    return new Judgement(Stream.concat(rules.stream(), Stream.of(rule)).toList());
  }

  /** In words that repeat nothing of the call. */
  public String reason() {
    return rules.stream().map(GuardRule::description).collect(Collectors.joining(" "));
  }
}
