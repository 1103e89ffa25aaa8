package org.countersign.core.evidence;

import static java.time.temporal.ChronoUnit.SECONDS;
import static org.countersign.core.evidence.Acts.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.countersign.core.CommitId;
import org.countersign.core.ledger.Act;
import org.countersign.core.ledger.Entry;

/** Tells a verified merge in plain words. */
final class Story {
  private static final Set<String> KNOWN_AUTHORITY =
      Set.of(
          "key-created",
          "key-rotated",
          "key-revoked",
          "policy-applied",
          "roster-changed",
          "secret-set");

  private Story() {}

  static List<String> tell(
      Statement statement, Merge merge, List<Act> grounds, List<Entry> authority) {
    List<String> lines = new ArrayList<>();
    for (Act act : grounds) {
      lines.add(dated(act, ground(act, statement, merge)));
      List<String> gateFiles =
          act.data().path("gate_files_changed").valueStream().map(Object::toString).toList();
      if (!gateFiles.isEmpty()) {
        lines.add(
            dated(act, "The change touches files that define the gate: ")
                + String.join(", ", gateFiles)
                + ".");
      }
    }
    lines.add(dated(merge.merged(), delivery(merge)));
    List<String> unknown =
        authority.stream()
            .map(Entry::kind)
            .filter(kind -> !KNOWN_AUTHORITY.contains(kind))
            .distinct()
            .toList();
    if (!unknown.isEmpty()) {
      lines.add(
          "Not judged by this release: authority entries of the kinds "
              + String.join(", ", unknown)
              + ".");
    }
    statement.doesNotProve().forEach(limit -> lines.add("Not proved: " + limit));
    return lines;
  }

  private static String ground(Act act, Statement statement, Merge merge) {
    CommitId head = merge.commitAt("head");
    return switch (act.kind()) {
      case "task-submitted" ->
          "%s submitted task %s of team %s for repository %s. Reviews needed: %s."
              .formatted(
                  who(act),
                  statement.task(),
                  statement.team(),
                  merge.repository(),
                  act.data().path("reviews_needed"));
      case "work-done" -> "Bot %s made commit %s.".formatted(text(act, "bot"), head.shortId());
      case "gate" ->
          text(act, "commit").equals(head.hex())
              ? "The gate was green on %s.".formatted(head.shortId())
              : "The base had moved to %s, so the gate ran again and was green on the merge result %s."
                  .formatted(merge.commitAt("base").shortId(), merge.commit().shortId());
      case "review" ->
          "Bot %s reviewed %s and approved it.".formatted(text(act, "bot"), head.shortId());
      case "review-waived" -> "The review of %s was waived.".formatted(head.shortId());
      case "approved" -> "%s approved %s.".formatted(who(act), head.shortId());
      default -> throw new IllegalArgumentException("No rule rests on " + act.kind());
    };
  }

  private static String delivery(Merge merge) {
    String branch = text(merge.merged(), "branch");
    return switch (merge.mode()) {
      case MERGE -> "The server merged it into %s as %s.".formatted(branch, merge.commit());
      case BRANCH ->
          "The server pushed %s to the branch %s, and merged nothing."
              .formatted(merge.commit(), branch);
    };
  }

  private static String who(Act act) {
    return act.actor().equals("server")
        ? "The server"
        : act.actor().replaceFirst("^person:", "Person ").replaceFirst("^bot:", "Bot ");
  }

  private static String dated(Act act, String sentence) {
    return act.time().truncatedTo(SECONDS) + "  " + sentence;
  }
}
