package org.countersign.cli.quarantine;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.task.ScanResult;
import org.jspecify.annotations.Nullable;

/** Envelopes, for a person at a terminal. */
record EnvelopeReport(Output output) {
  static String party(EnvelopeLine line) {
    return (line.incoming() ? "from " : "to ") + line.peer();
  }

  static String second(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  void more(@Nullable String next) {
    if (next != null) {
      output.line("There are older ones: add --before %s.".formatted(next));
    }
  }

  void brief(EnvelopeView view) {
    EnvelopeLine line = view.envelope();
    output.line(
        "%s: %s %s, %s, %s"
            .formatted(
                line.id(),
                line.kind().word(),
                party(line),
                line.dataClass().word(),
                line.state().word()));
    view.history()
        .forEach(stage ->
            output.line(
                "  %s %s (entry %d)"
                    .formatted(second(stage.at()), stage.state().word(), stage.entry())));
    if (line.made() != null) {
      output.line("  It has made %s.".formatted(line.made()));
    }
    if (view.remark() != null) {
      output.line("  Remark: " + view.remark());
    }
    content(view);
  }

  /** What the server says comes last, so that no content can scroll it away. */
  void whole(EnvelopeView view) {
    brief(view);
    output.line("");
    output.table(
        List.of(
            List.of("Signer", view.envelope().incoming() ? view.envelope().peer() : "your team"),
            List.of("Key", view.signer()),
            List.of("Dialect", view.dialect().word() + (view.encrypted() ? ", encrypted" : "")),
            List.of("Expires", second(view.envelope().expiresAt())),
            List.of("Thread", view.envelope().thread())));
    EnvelopeView.Hold hold = view.hold();
    if (hold == null) {
      return;
    }
    output.section(
        "Findings",
        hold.findings().isEmpty() ? List.of("none") : ScanResult.lines(hold.findings()));
    if (view.envelope().kind() == Kind.RESULT && view.dialect() == Dialect.COUNTERSIGN) {
      output.line(
          "These are of its text. If it brings a change, `countersign handoff check %s` shows and scans that."
              .formatted(view.envelope().id()));
    }
    output.section("Applying it", hold.effects());
    if (hold.obstacle() != null) {
      output.section(
          "It cannot be applied",
          List.of(hold.obstacle().reason() + " " + hold.obstacle().remedy()));
    }
    if (hold.mayDecide()) {
      String which = "%s --team %s".formatted(view.envelope().id(), ShellWord.quote(view.team()));
      String decline = "countersign envelope decline %s --reason TEXT".formatted(which);
      output.commands(
          hold.obstacle() == null
              ? List.of("countersign envelope apply " + which, decline)
              : List.of(decline));
    }
  }

  /** Each line has a bar, so that none can pass for the server's. */
  private void content(EnvelopeView view) {
    if (view.erased()) {
      output.line("  Its content is erased.");
    } else if (view.withheld()) {
      output.line("  It is not applied. `countersign envelope show` gives a person its content.");
    }
    for (Content.Part part : view.content()) {
      output.line("  %s:".formatted(part.name()));
      part.text().lines().forEach(line -> output.text("  | " + line + "\n"));
    }
  }
}
