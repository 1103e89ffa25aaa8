package org.countersign.cli.handoff;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.cli.task.FalseAlarmOption;
import org.countersign.cli.task.ScanReport;
import org.countersign.cli.task.UnifiedDiff;
import org.countersign.core.Sha256;
import org.countersign.core.evidence.Disclosure;
import org.countersign.core.evidence.Verification;
import org.countersign.core.handoff.ResultCheck;
import org.countersign.core.handoff.ResultPreview;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.task.Diff;
import org.countersign.core.task.ScanResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code handoff}. */
@Command(
    name = "handoff",
    description = "Return work to a peer, or check what a peer has returned.",
    subcommands = {
      HandoffCommand.Result.class,
      HandoffCommand.Check.class,
      HandoffCommand.PeerEvidence.class
    })
public final class HandoffCommand {
  @Command(
      name = "result",
      description =
          "Show what a task's result would tell its peer. With --commit or --report, send it.")
  static final class Result extends OfTeam {
    @Parameters(paramLabel = "TASK", description = "The task that the peer's brief has made.")
    private String task = "";

    @Option(
        names = "--commit",
        paramLabel = "SHA",
        description = "Send this approved commit, with its evidence.")
    private @Nullable String commit;

    @Option(
        names = "--report",
        paramLabel = "TEXT",
        description = "Send the task's state and this text, and no change.")
    private @Nullable String report;

    @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

    Result(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String route = path("/handoffs/tasks/%s/result", task.strip());
      if (commit != null || report != null) {
        return send(route);
      }
      ResultPreview preview = api.get(route, ResultPreview.class);
      output.result(preview, () -> print(preview));
      return 0;
    }

    private int send(String route) {
      Map<String, String> order = new HashMap<>();
      Optional.ofNullable(commit).ifPresent(named -> order.put("commit", named));
      Optional.ofNullable(report).ifPresent(text -> order.put("report", text));
      EnvelopeView sent = api.post(route, falseAlarm.with(order), EnvelopeView.class);
      output.result(
          sent,
          () ->
              output.line(
                  "%s is queued for %s.".formatted(sent.envelope().id(), sent.envelope().peer())));
      return 0;
    }

    private void print(ResultPreview preview) {
      String again = "handoff result " + ShellWord.quote(task.strip());
      if (preview.commit() == null) {
        output.line(Objects.toString(preview.obstacle()));
        output.commands(List.of(command(again + " --report TEXT")));
        return;
      }
      output.line(
          "Nothing is sent yet. %s would get this, with the data class %s:"
              .formatted(preview.peer(), preview.dataClass().word()));
      output.line("  " + preview.verdict());
      output.section("These files, whole", preview.files());
      output.section("The task's entries, in its evidence", told(preview, false));
      output.section("All the team's entries of authority, in its evidence", told(preview, true));
      output.commands(List.of(command(again + " --commit " + preview.commit().shortId())));
    }

    private static List<String> told(ResultPreview preview, boolean authority) {
      return preview.evidence().stream()
          .filter(each -> each.authority() == authority)
          .map(Disclosure::line)
          .toList();
    }
  }

  @Command(
      name = "check",
      description = "Check a held result's evidence and bundle, and show its diff and findings.")
  static final class Check extends OfTeam {
    @Parameters(paramLabel = "ENVELOPE", description = "The result, such as E-7.")
    private String id = "";

    Check(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ResultCheck check =
          api.get(path("/handoffs/envelopes/%s/check", id.strip()), ResultCheck.class);
      output.result(check, () -> print(check));
      return check.sound() ? 0 : 1;
    }

    private void print(ResultCheck check) {
      Verification evidence = check.evidence();
      Diff diff = check.diff();
      ScanResult scan = check.scan();
      if (evidence == null || diff == null || scan == null) {
        output.line(Objects.toString(check.problem()));
        return;
      }
      output.line(
          "The evidence verifies, and is about your brief and the commit %s. The bundle is sound, and builds on %s."
              .formatted(check.commit(), check.base()));
      output.section("At the peer", evidence.story());
      output.text("\n" + UnifiedDiff.of(diff));
      ScanReport.print(output, scan);
      if (scan.findings().isEmpty()) {
        output.line("The scanner has no open finding in these files.");
      }
      output.commands(List.of(command("envelope apply " + ShellWord.quote(id.strip()))));
    }
  }

  @Command(
      name = "evidence",
      description = "Write the peer's evidence of a result that has been applied.")
  static final class PeerEvidence extends OfTeam {
    @Parameters(paramLabel = "ENVELOPE", description = "The result, such as E-7.")
    private String id = "";

    @Option(
        names = "--out",
        required = true,
        paramLabel = "FILE",
        description = "Where to write it.")
    private String file = "";

    PeerEvidence(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ByteArrayOutputStream evidence = new ByteArrayOutputStream();
      api.download(path("/handoffs/envelopes/%s/evidence", id.strip()), evidence);
      new UserFiles(invocation).replace(file, evidence.toByteArray());
      String digest = Sha256.hex(evidence.toByteArray());
      output.result(
          Map.of("file", invocation.resolve(file).toString(), "sha256", digest),
          () -> output.line("Wrote %s. Its SHA-256 is %s.".formatted(file, digest)));
      return 0;
    }
  }
}
