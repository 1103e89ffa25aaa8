package org.countersign.app.task;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.core.authority.Waived;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.text.ForgeText;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/**
 * What a pull request says of its task. It names no person, since no erasure reaches a forge.
 *
 * @param withTexts whether the repository's readers may see the brief and the bots' words
 */
record PullRequestText(Task task, String team, List<RecordedEntry> chain, boolean withTexts) {
  private static final int LONGEST_TITLE = 200;
  private static final int LONGEST_TEXT = 10_000;

  String title() {
    String first = task.row().objective().strip().lines().findFirst().orElse("");
    return Printable.clip(task.row().name() + ": " + ForgeText.line(first), LONGEST_TITLE);
  }

  String body(String standing) {
    Progress progress = task.row().progress();
    StringBuilder body = new StringBuilder();
    body.append(
        """
        **%s**

        A bot wrote this change, for the task `%s` of the team `%s`. Approve it in Countersign, which \
        then merges it. A push to this branch voids review and approval.
        """
            .formatted(standing, task.row().name(), team));
    if (withTexts) {
      body.append("\n### Brief\n\n").append(ForgeText.block(task.row().brief(), LONGEST_TEXT));
      if (progress.summary() != null && !progress.summary().isBlank()) {
        body.append("\n### The worker's summary\n\n")
            .append(ForgeText.block(progress.summary(), LONGEST_TEXT));
      }
    }
    return body.append("\n### Review\n\n")
        .append(ForgeText.block(review(progress), LONGEST_TEXT))
        .append("\n### Cost\n\n")
        .append(cost())
        .append("\n\n### Evidence\n\n")
        .append(evidence(progress))
        .toString();
  }

  private String review(Progress progress) {
    List<String> lines = new ArrayList<>();
    GateResult gate = progress.gate();
    if (gate != null) {
      lines.add("The gate is %s on %s.".formatted(gate.green() ? "green" : "red", gate.commit()));
    }
    for (Waived waived : progress.waivers()) {
      lines.add("The check %s is waived by %s.".formatted(waived.check().word(), waived.waiver()));
    }
    for (Review review : progress.reviews()) {
      if (review.commit().equals(progress.head())) {
        lines.add(
            (review.verdict() == Review.Verdict.APPROVE
                    ? "%s approves %s."
                    : "%s asks for changes to %s.")
                .formatted(review.bot(), review.commit().shortId()));
        lines.addAll(withTexts ? review.findings().stream().map("- "::concat).toList() : List.of());
      }
    }
    return lines.isEmpty() ? "There is none that counts." : String.join("\n", lines);
  }

  private String cost() {
    List<JsonNode> runs =
        chain.stream()
            .filter(entry -> entry.kind().equals("run-ended"))
            .map(RecordedEntry::data)
            .toList();
    return String.format(
        Locale.ROOT,
        "Runs: %d. Tokens: %,d. Cost, at the team's prices: %s.",
        runs.size(),
        runs.stream().mapToLong(run -> run.path("tokens").asLong(0)).sum(),
        runs.stream()
            .map(run -> new BigDecimal(run.path("cost").asString("0")))
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .stripTrailingZeros()
            .toPlainString());
  }

  private String evidence(Progress progress) {
    Delivery delivery = progress.delivery();
    return """
    %s

    ```sh
    countersign task evidence %s --team %s --out evidence.json
    countersign verify evidence.json --key %3$s.key
    ```
    """
        .formatted(
            delivery == null
                ? "Once it is merged, its evidence can be checked offline:"
                : "The approved commit `%s` landed as `%s`. To check that offline:"
                    .formatted(progress.head(), delivery.commit()),
            task.row().name(),
            team);
  }
}
