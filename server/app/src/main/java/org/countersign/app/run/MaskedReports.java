package org.countersign.app.run;

import java.util.List;
import org.countersign.app.git.Tree;
import org.countersign.app.run.BotRuns.Judgement;
import org.countersign.app.run.BotRuns.Work;
import org.countersign.core.harness.ReviewReport;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.outage.Trouble;
import org.jspecify.annotations.Nullable;

/**
 * Masks what a bot returns twice: as written, since reading it cuts long texts and so might cut a
 * secret, and as read, since reading it undoes escapes. The second time, the scanner reads it too.
 */
record MaskedReports(SecretMask mask) {
  byte @Nullable [] written(byte @Nullable [] resultFile) {
    return resultFile == null ? null : mask.in(resultFile);
  }

  Work work(WorkerReport report, @Nullable Tree tree, @Nullable Trouble outage) {
    ScreenedReply reply = new ScreenedReply(mask);
    // A proposal is scanned when it is taken in, and then kept whole or not at all.
    List<String> remember = report.remember().stream().map(mask::in).toList();
    return new Work(
        new WorkerReport(
            report.status(), reply.in(report.summary()), reply.flags(report.flags()), remember),
        tree == null ? null : new Tree(tree.id(), reply.in(tree.notes())),
        outage);
  }

  Judgement judgement(ReviewReport report, List<String> flags, @Nullable Trouble trouble) {
    ScreenedReply reply = new ScreenedReply(mask);
    return new Judgement(
        switch (report) {
          case ReviewReport.Given(var verdict, var commit, var findings, var raised) ->
              new ReviewReport.Given(
                  verdict, reply.in(commit), reply.in(findings), reply.flags(raised));
          case ReviewReport.Checked(var commit, var findings, var raised) ->
              new ReviewReport.Checked(
                  reply.in(commit),
                  findings.stream().map(each -> each.saying(reply.in(each.detail()))).toList(),
                  reply.flags(raised));
          case ReviewReport.Missing(var why) -> new ReviewReport.Missing(reply.in(why));
          case ReviewReport.Limited(var why) -> new ReviewReport.Limited(reply.in(why));
        },
        reply.flags(flags),
        report instanceof ReviewReport.Missing ? trouble : null);
  }
}
