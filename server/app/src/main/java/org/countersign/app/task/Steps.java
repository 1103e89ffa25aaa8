package org.countersign.app.task;

import java.util.stream.Collectors;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.file.Attachments;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.core.CommitId;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** Tells an entry of a task's chain as a sentence. */
record Steps(RecordedEntry entry) {
  static String tell(RecordedEntry entry) {
    return new Steps(entry).sentence().strip();
  }

  private String sentence() {
    return switch (entry.kind()) {
      case "task-submitted" ->
          "Submitted with the class %s, on %s."
              .formatted(
                  entry.data().path("choices").path("team_class").asString(data("class")),
                  commit("base"));
      case Attachments.KIND -> "Files attached: %d.".formatted(entry.data().path("files").size());
      case "wait-ended" -> "What it waited for is done. It starts on %s.".formatted(commit("base"));
      case "run-started" -> runStarted();
      case "run-ended" ->
          data("status").equals("succeeded")
              ? "The run ended."
              : "The run ended. " + gist("detail");
      case "work-done" ->
          "%s delivered %s. %s".formatted(data("bot"), commit("commit"), gist("summary"));
      case "reported" -> "%s is done. %s".formatted(data("bot"), gist("summary"));
      case "flags" -> "%s raised a flag: %s".formatted(data("bot"), gist("flags"));
      case "gate" ->
          "The gate is %s on %s. %s"
              .formatted(
                  data("green").equals("true") ? "green" : "red",
                  commit("commit"),
                  gist("findings"));
      case "review" ->
          (data("verdict").equals("approve")
                  ? "%s approves %s. %s"
                  : "%s asks for changes to %s. %s")
              .formatted(data("bot"), commit("commit"), gist("findings"));
      case "noted" ->
          "%s left a note at the step %s. %s".formatted(data("bot"), data("step"), gist("summary"));
      case "advice" ->
          (data("advises").equals("approve")
                  ? "%s has no objection to %s. That is advice, and no review. %s"
                  : "%s advises changes to %s. That is advice, and no review. %s")
              .formatted(data("bot"), commit("commit"), gist("findings"));
      case "no-verdict" ->
          "%s gave no verdict that counts. %s".formatted(data("bot"), gist("reason"));
      case "call-held" ->
          "The tool call %s of %s waits for a person (%s)."
              .formatted(data("call"), data("bot"), rules());
      case "call-allowed" -> "The tool call %s is allowed.".formatted(data("call"));
      case "call-sent" -> "The tool call %s is sent to its connector.".formatted(data("call"));
      case "call-denied" ->
          "The tool call %s of %s is denied (%s).".formatted(data("call"), data("bot"), rules());
      case "call-expired" -> "Nobody allowed the tool call %s in time.".formatted(data("call"));
      case "call-withdrawn" -> "The tool call %s is withdrawn.".formatted(data("call"));
      case "security-referred" ->
          "The task has no security bot, so the approver gives the security verdict on %s."
              .formatted(commit("commit"));
      case "security-verdict" -> securityVerdict();
      case "outage" -> gist("reason");
      case "redone-on-strong" ->
          "%s failed on a lower tier, so the strong one does it again. %s"
              .formatted(data("bot"), gist("reason"));
      case "hosts-allowed" ->
          "It goes on, with the hosts of the access %s.".formatted(data("access"));
      case "dangers-found" ->
          "Dangerous changes in %s: %s.".formatted(commit("commit"), data("count"));
      case "dangers-allowed" ->
          "It goes on, with the yes to the request %s.".formatted(data("request"));
      case "question" ->
          entry.data().has("step")
              ? "The flow asks: " + gist("reason")
              : "The worker asks: " + gist("reason");
      case "answered" -> "Answered: " + gist("answer");
      case "decision-opened",
          "decision-referred",
          "decision-advised",
          "decision-made",
          "decision-withdrawn" ->
          DecisionViews.tell(entry);
      case "changes-requested" -> "Sent back: " + gist("message");
      case "blocked" -> "Blocked. " + gist("reason");
      case "limited" -> "Stopped at a limit. " + gist("reason");
      case "erased" ->
          "Erased texts of %s, with the clearance %s.".formatted(data("target"), data("clearance"));
      case "cancelled" -> "Cancelled.";
      case "abandoned" ->
          "Gave up without knowing whether the remote has %s.".formatted(commit("commit"));
      case "retried" -> "Retried, under the team's policy of that time.";
      case "halted" -> "Stopped by the halt %s.".formatted(data("halt"));
      case "halt-too-late" ->
          "The halt %s came too late: the merge was already authorised.".formatted(data("halt"));
      case "false-alarm" -> "The scanner's findings are a false alarm, so the gate runs again.";
      case "sent-back" -> "Sent back with the scanner's findings.";
      case "released" -> "No halt covers it any more.";
      case "resumed" -> "The gate runs again, with the waiver %s.".formatted(data("waiver"));
      case "review-waived" ->
          "The review of %s is waived by %s.".formatted(commit("commit"), data("waiver"));
      case "approved" -> "Approved %s.".formatted(commit("commit"));
      case "base-moved" -> "Back to the worker. " + gist("findings");
      case "merge-authorised" ->
          "Authorised the push of %s to %s.".formatted(commit("commit"), data("branch"));
      case "merge-failed" -> "Not pushed. " + gist("reason");
      case PullRequests.OPENED ->
          "Opened pull request %s with %s.".formatted(data("pull_request"), commit("head"));
      case PullRequests.UPDATED ->
          "Pushed %s to pull request %s.".formatted(commit("head"), data("pull_request"));
      case PullRequests.FAILED -> "The pull request is not up to date. " + gist("reason");
      case "pull-request-overtaken" ->
          (switch (data("deed")) {
                case "pushed" -> "Somebody else pushed to pull request %s.";
                case "closed" -> "Somebody closed pull request %s.";
                default -> "Pull request %s was merged without an authorisation in force.";
              })
              .formatted(data("pull_request"));
      case NotePushes.STORED -> "Stored the evidence in the repository, as a git note.";
      case NotePushes.FAILED -> "The git note was not pushed. " + gist("reason");
      case "merged" -> "The remote has %s on %s.".formatted(commit("commit"), data("branch"));
      default -> entry.kind();
    };
  }

  private String securityVerdict() {
    String verdict = data("verdict").replace('_', ' ');
    return entry.data().path("overrules").booleanValue(false)
        ? "Overruled the security verdict HALT on %s: %s"
            .formatted(commit("commit"), gist("reason"))
        : "Gave the security verdict %s on %s. %s"
            .formatted(verdict, commit("commit"), gist("findings"));
  }

  private String runStarted() {
    return switch (data("kind")) {
      case "setup" -> "Setup started on %s.".formatted(commit("commit"));
      case "gate" -> "The gate command started on %s.".formatted(commit("commit"));
      case "review" -> "%s started to review %s.".formatted(data("bot"), commit("commit"));
      case "security" ->
          "%s started the security check of %s.".formatted(data("bot"), commit("commit"));
      default -> "%s started to work on %s.".formatted(data("bot"), commit("commit"));
    };
  }

  private String rules() {
    return entry
        .data()
        .path("rules")
        .valueStream()
        .map(JsonNode::asString)
        .collect(Collectors.joining(", "));
  }

  private String data(String name) {
    return entry.data().path(name).asString();
  }

  private String commit(String name) {
    return new CommitId(data(name)).shortId();
  }

  private String gist(String name) {
    return Printable.clip(
        entry.texts().getOrDefault(name, "").strip().lines().findFirst().orElse(""), 400);
  }
}
