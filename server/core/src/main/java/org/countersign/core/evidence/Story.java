package org.countersign.core.evidence;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;
import static org.countersign.core.evidence.Acts.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act.VerifyCondition;
import org.countersign.core.authority.Exemption;
import org.countersign.core.authority.Eyes;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Statements;
import org.countersign.core.handoff.Handed;
import org.countersign.core.ledger.Act;
import org.countersign.core.request.Wording;
import org.countersign.core.signature.SshKey;
import tools.jackson.databind.JsonNode;

/** Tells a verified merge in plain words, in the ledger's order. */
final class Story {
  private record Line(Act entry, String sentence) {}

  private final List<Line> lines = new ArrayList<>();
  private final Statement statement;
  private final Merge merge;
  private final Replay replay;
  private final CommitId head;

  private Story(Statement statement, Merge merge, Replay replay) {
    this.statement = statement;
    this.merge = merge;
    this.replay = replay;
    this.head = merge.commitAt("head");
  }

  static List<String> tell(Statement statement, Merge merge, Replay replay) {
    Story story = new Story(statement, merge, replay);
    replay.grounds().forEach(story::ground);
    Handed.in(merge.chain().getFirst()).ifPresent(story::handed);
    replay.instruments().forEach(story::instrument);
    replay.standing().halts().forEach(story::halt);
    replay
        .decided()
        .exemptions()
        .forEach(id -> replay.standing().exemption(id).ifPresent(story::exemption));
    merge.chain().forEach(story::call);
    merge.chain().stream().filter(Acts.ofKind("decision-made")).forEach(story::decision);
    story.delivery();
    return story.lines.stream()
        .sorted(comparingLong(line -> line.entry().index()))
        .map(line -> line.entry().time().truncatedTo(SECONDS) + "  " + line.sentence())
        .toList();
  }

  private void ground(Act act) {
    switch (act.kind()) {
      case "task-submitted" ->
          say(
              act,
              "%s submitted task %s of team %s for repository %s. Reviews needed: %s.",
              who(act),
              statement.task(),
              statement.team(),
              merge.repository(),
              act.data().path("reviews_needed"));
      case "work-done" -> work(act);
      case "gate" -> gate(act);
      case "review" ->
          say(act, "Bot %s reviewed %s and approved it.", text(act, "bot"), head.shortId());
      case "security-verdict" -> securityVerdict(act);
      case "review-waived" ->
          say(
              act,
              "Commit %s lacks its reviews, and went on by waiver %s.",
              head.shortId(),
              text(act, "waiver"));
      case "approved" ->
          say(
              act,
              "%s approved %s%s.%s",
              who(act),
              head.shortId(),
              signed(replay.approvalSigner()),
              Eyes.on(replay.standing(), replay.decided().approval(), act.actor())
                  .filter(_ -> replay.decided().approval().relaxing())
                  .map(Story::eyes)
                  .orElse(""));
      default -> throw new IllegalArgumentException("No rule rests on " + act.kind());
    }
  }

  private void work(Act work) {
    boolean given =
        Handed.in(merge.chain().getFirst())
            .filter(from -> from.author().equals(text(work, "bot")))
            .isPresent();
    if (given) {
      say(work, "The server made commit %s of the peer's files.", head.shortId());
    } else {
      say(work, "Bot %s made commit %s.", text(work, "bot"), head.shortId());
    }
  }

  private void handed(Handed from) {
    Act submitted = merge.chain().getFirst();
    Handed.Given given = from.given();
    if (given == null) {
      say(
          submitted,
          "The peer %s wrote its brief, and sent it in envelope %s.",
          from.peer(),
          from.envelope());
    } else {
      say(
          submitted,
          "The peer %s returned commit %s of its task %s, with evidence, in envelope %s. None of the peer's checks counts here.",
          from.peer(),
          given.commit().shortId(),
          given.task(),
          from.envelope());
    }
  }

  private void gate(Act gate) {
    String waived =
        TaskChain.waivers(gate)
            .map(each ->
                "the check %s, which waiver %s let pass"
                    .formatted(each.check().word(), each.waiver()))
            .collect(joining(", and "));
    String outcome = waived.isEmpty() ? "was green on" : "failed " + waived + ", on";
    if (text(gate, "commit").equals(head.hex())) {
      say(gate, "The gate %s %s.", outcome, head.shortId());
    } else {
      say(
          gate,
          "The base had moved to %s, so the gate ran again and %s the merge result %s.",
          merge.commitAt("base").shortId(),
          outcome,
          merge.commit().shortId());
    }
    if (!gate.data().path("commands").isEmpty()) {
      say(gate, "The changed paths chose its commands: %s.", words(gate.data().path("commands")));
    }
    JsonNode scan = gate.data().path("scan");
    if (scan.isObject()) {
      say(
          gate,
          "The scanner's verdict on what it adds was %s%s.",
          scan.path("verdict").asString("").replace('_', ' '),
          scan.path("rules").isEmpty() ? "" : ", for " + words(scan.path("rules")));
    }
    if (gate.data().path("bulk").booleanValue(false)) {
      say(gate, "The change deletes %s files.", gate.data().path("files_deleted"));
    }
    touches(gate, "gate_files_changed", "files that define the gate");
    touches(gate, "trust_roots_changed", "files from which bots take instructions");
    List<String> occasions = SecurityRules.occasions(gate);
    if (!occasions.isEmpty() && text(gate, "commit").equals(head.hex())) {
      say(gate, "The gate called for a security verdict: %s.", String.join(", ", occasions));
    }
  }

  private void securityVerdict(Act verdict) {
    List<String> rows = SecurityRules.rows(verdict);
    String given =
        "the security verdict %s on %s%s"
            .formatted(
                text(verdict, "verdict").replace('_', ' '),
                head.shortId(),
                rows.isEmpty() ? "" : ", for " + String.join(", ", rows));
    if (!text(verdict, "bot").isEmpty()) {
      say(verdict, "Bot %s gave %s.", text(verdict, "bot"), given);
    } else if (SecurityRules.overrules(verdict)) {
      say(verdict, "%s overruled that HALT, and gave %s.", who(verdict), given);
    } else {
      say(verdict, "The task had no security bot, so %s gave %s.", who(verdict), given);
    }
  }

  private void touches(Act gate, String member, String what) {
    JsonNode files = gate.data().path(member);
    if (!files.isEmpty()) {
      say(
          gate,
          "The change touches %s: %s.",
          what,
          files.valueStream().map(Object::toString).collect(joining(", ")));
    }
  }

  private void instrument(Request request) {
    say(
        request.asked().entry(),
        "%s requested %s, until %s: %s",
        who(request.asked().entry()),
        request.label(),
        request.expiresAt(),
        Wording.of(request.terms(), statement::nameOf));
    var approval = request.approval().orElseThrow();
    say(
        approval.entry(),
        "%s approved %s%s.%s",
        who(approval.entry()),
        request.label(),
        signed(Statements.signer(replay.standing(), request)),
        eyes(approval.act().fourEyes()));
    for (var verified : request.all(VerifyCondition.class)) {
      say(
          verified.entry(),
          "%s verified condition %s of %s.",
          who(verified.entry()),
          verified.act().condition(),
          request.label());
    }
    for (var use : replay.usesOf(request)) {
      say(
          use.entry(),
          "The %s was in force, and was used for %s.",
          request.label(),
          head.shortId());
    }
  }

  private void exemption(Exemption exemption) {
    var granted = exemption.granted();
    say(
        granted.entry(),
        "%s declared findings of the scanner false alarms, by exemption %s. Findings: %s.",
        who(granted.entry()),
        exemption.id(),
        granted.act().fingerprints().size());
  }

  private static String words(JsonNode list) {
    return list.valueStream().map(each -> each.asString("")).collect(joining(", "));
  }

  private void halt(Halt halt) {
    var retracted = halt.retracted();
    if (retracted != null
        && halt.covers(replay.decided().subject())
        && retracted.entry().index() > merge.chain().getFirst().index()) {
      say(halt.raised().entry(), "%s raised %s.", who(halt.raised().entry()), halt.label());
      say(retracted.entry(), "%s retracted halt %s.", who(retracted.entry()), halt.id());
    }
  }

  private void call(Act act) {
    String call =
        "the tool call %s of bot %s (%s)"
            .formatted(
                text(act, "call"),
                text(act, "bot"),
                act.data()
                    .path("rules")
                    .valueStream()
                    .map(rule -> rule.stringValue(""))
                    .collect(joining(", ")));
    switch (act.kind()) {
      case "call-allowed" -> say(act, "%s allowed %s.", who(act), call);
      case "call-sent" -> say(act, "The gateway sent %s to its connector.", call);
      case "call-denied" ->
          say(
              act,
              "%s denied %s.",
              act.actor().startsWith("person:") ? who(act) : "The guard",
              call);
      case "call-expired", "call-withdrawn" ->
          say(act, "Nobody allowed %s, so it did not run.", call);
      default -> {}
    }
  }

  private void decision(Act act) {
    if (act.data().path("automatic").booleanValue(false)) {
      say(
          act,
          "The decision %s went ahead without a person, on the decide bot's word that it is reversible.",
          text(act, "decision"));
    } else {
      say(act, "%s made the decision %s.", who(act), text(act, "decision"));
    }
  }

  private void delivery() {
    say(
        merge.authorised(),
        "The merge was authorised: no halt was open on the task, and its approver was on the roster.");
    merge.chain().stream()
        .filter(Acts.ofKind("halt-too-late"))
        .filter(late -> late.index() > merge.authorised().index())
        .forEach(late -> say(late, "Halt %s came too late to stop it.", text(late, "halt")));
    String branch = text(merge.merged(), "branch");
    if (merge.byForge()) {
      say(
          merge.merged(),
          merge.landed().equals(head)
              ? "The forge merged pull request %s into %s by a fast-forward to the approved commit %s."
              : "The forge merged pull request %s into %s as %s, a commit of its own. The approved commit is %s. The server found the files to be those that passed the gate.",
          merge.merged().data().path("pull_request"),
          branch,
          merge.landed(),
          head);
      return;
    }
    switch (merge.mode()) {
      case MERGE ->
          say(merge.merged(), "The server merged it into %s as %s.", branch, merge.commit());
      case BRANCH ->
          say(
              merge.merged(),
              "The server pushed %s to the branch %s, and merged nothing.",
              merge.commit(),
              branch);
    }
  }

  private static String eyes(FourEyes eyes) {
    return switch (eyes) {
      case KEPT -> " They are not the requester.";
      case TEAM_OF_ONE -> " They are also the requester, in a team of one.";
      case OFF -> " They are also the requester: the team has turned four eyes off.";
      case NO_OTHER_APPROVER -> " They are also the requester, and the only approver.";
    };
  }

  private static String signed(Optional<SshKey> key) {
    return key.map(signer -> ", signing with the SSH key " + signer.fingerprint()).orElse("");
  }

  private String who(Act act) {
    return statement.nameOf(act.actor());
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for this alone.
  private void say(Act entry, String pattern, Object... values) {
    lines.add(new Line(entry, pattern.formatted(values)));
  }
}
