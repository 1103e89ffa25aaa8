package org.countersign.console.run;

import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.task.RunView;

/** One run: a line on how it went, which opens to its notes, hosts and log. */
final class RunPanel {
  private final Live<RunView> title = new Live<>("run-title", RunPanel::title);
  private final Live<List<String>> notes = new Live<>("run-notes", Texts::bullets);
  private final LogTail log;
  private final Fold fold;

  RunPanel(String wholeLog, Supplier<Component> launch) {
    log = new LogTail(wholeLog);
    fold = new Fold(title, () -> new Div(notes, log, launch.get()));
  }

  Fold fold() {
    return fold;
  }

  LogTail log() {
    return log;
  }

  void show(RunView run) {
    title.show(run);
    List<String> facts = new ArrayList<>();
    if (!run.detail().isBlank()) {
      facts.add(told(run.detail()));
    }
    if (run.sandbox() != null) {
      facts.add(
          t(
              "Sandbox (%s)",
              run.sandbox().describe().entrySet().stream()
                  .map(part -> told(Texts.sentence(part.getKey())) + ": " + told(part.getValue()))
                  .collect(Collectors.joining("; "))));
    }
    run.notes().forEach(note -> facts.add(told(note)));
    for (RunView.Host host : run.hosts()) {
      String requests = count(host.requests(), "%s request", "%s requests");
      facts.add(
          (host.allowed()
                  ? t(
                      "Allowed %s (%s; %s bytes sent, %s received)",
                      host.host(), requests, host.bytesSent(), host.bytesReceived())
                  : t("Refused %s (%s)", host.host(), requests))
              + ": "
              + told(host.reason()));
    }
    notes.show(facts.isEmpty() ? null : facts);
  }

  private static Component title(RunView run) {
    Div facts = Boxes.div("facts");
    Stream.of(run.bot(), run.model())
        .filter(Objects::nonNull)
        .forEach(fact -> facts.add(Texts.span("fact", fact)));
    facts.add(new Span(Texts.code(run.commit().shortId())));
    if (run.tokens() > 0) {
      facts.add(new Span(count(run.tokens(), "%s token", "%s tokens")));
    }
    if (run.endedAt() != null) {
      facts.add(new Span(Times.between(run.startedAt(), run.endedAt())));
    }
    Tone tone =
        switch (run.status()) {
          case RUNNING -> Tone.BUSY;
          case SUCCEEDED -> Tone.GOOD;
          case FAILED -> Tone.BAD;
          case LIMITED, LOST -> Tone.WARNING;
          case CANCELLED, HALTED -> Tone.PLAIN;
        };
    return Boxes.row(
        Texts.span("run-kind", Texts.label(run.kind())),
        facts,
        tone.badge(Texts.label(run.status())));
  }
}
