package org.countersign.core.doctor;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can hand to whoever helps them. It is built from numbers and the product's own
 * words, and is not masked afterwards: no text that a person, a bot or another server wrote enters.
 *
 * @param server none if it did not run
 */
public record SupportBundle(String format, List<Result> checks, @Nullable ServerFacts server) {
  /** A check without its detail, and without its name where that may be a team's word. */
  public record Result(String subject, @Nullable String name, Check.Outcome outcome) {}

  /** Of the replica that answered. */
  public record ServerFacts(
      Instant time,
      Map<String, String> versions,
      Map<String, String> settings,
      Map<String, Long> counts,
      List<LoggedFault> log) {}

  /**
   * A warning or an error of the server's log, without its message.
   *
   * @param trace each exception's class or refusal's code, and its frames
   */
  public record LoggedFault(Instant time, String level, String source, List<String> trace) {}

  public static SupportBundle of(List<Examination> examinations, @Nullable ServerFacts server) {
    List<Result> results = new ArrayList<>();
    for (Examination each : examinations) {
      for (Check check : each.checks()) {
        results.add(
            new Result(each.subject(), each.fixedNames() ? check.name() : null, check.outcome()));
      }
    }
    return new SupportBundle("countersign-support/1", results, server);
  }

  /** Indented, so that its owner can read it before it leaves. */
  public String text() {
    return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
  }
}
