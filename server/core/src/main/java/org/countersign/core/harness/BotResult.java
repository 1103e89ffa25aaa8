package org.countersign.core.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.decision.Ballot;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.task.Review.Verdict;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/** The JSON object that a bot returns, read as a worker's status or as a verdict. */
sealed interface BotResult {
  int LONGEST_SUMMARY = WorkerReport.LONGEST_SUMMARY;
  int LONGEST_ITEM = 2000;
  int MOST_ITEMS = 50;
  int LONGEST_WORD = 80;

  WorkerReport asWorker();

  ReviewReport asReview(Role role);

  List<String> flags();

  /** Empty if the bot wrote no file, or nothing into it. */
  static Optional<BotResult> ofFile(byte @Nullable [] file) {
    if (file == null) {
      return Optional.empty();
    }
    if (file.length > Transcript.LARGEST_RESULT) {
      return Optional.of(new Unreadable("is larger than 1 MiB"));
    }
    try {
      JsonNode json =
          Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(file);
      return json.isMissingNode()
          ? Optional.empty()
          : Optional.of(json.isObject() ? new Parsed(json) : new Unreadable("is not an object"));
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      String where = at == null || at.getLineNr() < 1 ? "" : " at line " + at.getLineNr();
      return Optional.of(new Unreadable("is not valid JSON" + where));
    }
  }

  /** A result file that cannot be used. */
  record Unreadable(String fault) implements BotResult {
    @Override
    public WorkerReport asWorker() {
      return WorkerReport.failed(why());
    }

    @Override
    public ReviewReport asReview(Role role) {
      return new ReviewReport.Missing(why());
    }

    @Override
    public List<String> flags() {
      return List.of();
    }

    private String why() {
      return "The bot's result %s. It must write one JSON object to COUNTERSIGN_RESULT."
          .formatted(fault);
    }
  }

  /** An object, whose members are yet to be checked. */
  record Parsed(JsonNode json) implements BotResult {
    @Override
    public WorkerReport asWorker() {
      String summary = BotText.cut(text(json.path("summary")), LONGEST_SUMMARY);
      boolean implied = !json.has("status") && (json.has("summary") || json.has("flags"));
      Optional<Status> status = implied ? Optional.of(Status.DONE) : status();
      if (status.isEmpty()) {
        return failed(wrong("status", "done, question or blocked"));
      }
      if (status.get() == Status.QUESTION && summary.isEmpty()) {
        return failed("The bot has a question, but its result has no summary that asks it.");
      }
      return new WorkerReport(
          status.get(), withBallot(status.get(), summary), items("flags"), items("remember"));
    }

    /** Options count with a question or a choice, and a choice only once the bot is done. */
    private String withBallot(Status status, String summary) {
      Ballot.Pick pick =
          status == Status.DONE && word("choice").matches("[1-9]")
              ? new Ballot.Pick(
                  Integer.parseInt(word("choice")),
                  BotText.line(text(json.path("risk")), Ballot.LONGEST_RISK),
                  json.path("reversible").booleanValue(false))
              : null;
      List<String> options =
          items("options").stream().map(each -> BotText.line(each, Ballot.LONGEST_OPTION)).toList();
      boolean offers = (status == Status.QUESTION || pick != null) && options.size() > 1;
      return new Ballot(summary, offers ? options : List.of(), pick).write();
    }

    @Override
    public ReviewReport asReview(Role role) {
      Optional<Verdict> verdict = Named.parse(Verdict.class, word("verdict"));
      if (verdict.isEmpty() && role != Role.SECURITY) {
        return new ReviewReport.Missing(wrong("verdict", "approve or changes"));
      }
      if (word("commit").isEmpty()) {
        return new ReviewReport.Missing(wrong("commit", "the id in COUNTERSIGN_COMMIT"));
      }
      return role == Role.SECURITY
          ? SecurityResult.read(json.path("checks"), word("commit"), flags())
          : new ReviewReport.Given(
              verdict.orElseThrow(), word("commit"), items("findings"), items("flags"));
    }

    @Override
    public List<String> flags() {
      return items("flags");
    }

    Optional<Status> status() {
      return Named.parse(Status.class, word("status"))
          .filter(status -> status != Status.LIMITED && status != Status.FAILED);
    }

    private WorkerReport failed(String why) {
      return new WorkerReport(Status.FAILED, why, items("flags"));
    }

    private String wrong(String member, String expected) {
      String found =
          word(member).isEmpty() ? "no " + member : "the %s \"%s\"".formatted(member, word(member));
      return "The bot's result has %s. It must be %s.".formatted(found, expected);
    }

    private String word(String member) {
      return BotText.line(text(json.path(member)), LONGEST_WORD);
    }

    private List<String> items(String member) {
      JsonNode given = json.path(member);
      List<String> all =
          (given.isArray() ? given.valueStream().toList() : List.of(given))
              .stream()
                  .map(item -> BotText.cut(text(item), LONGEST_ITEM))
                  .filter(item -> !item.isEmpty())
                  .toList();
      if (all.size() <= MOST_ITEMS) {
        return all;
      }
      List<String> kept = new ArrayList<>(all.subList(0, MOST_ITEMS - 1));
      kept.add("%d more were left out.".formatted(all.size() - kept.size()));
      return List.copyOf(kept);
    }

    private static String text(JsonNode node) {
      if (node.isMissingNode() || node.isNull()) {
        return "";
      }
      return node.isString() ? node.asString() : node.toString();
    }
  }
}
