package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.shared.Registration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.countersign.app.connector.Connectors;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Edit;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.connector.ConnectorView;
import org.countersign.core.connector.ConnectorView.ListedTool;
import org.countersign.core.connector.ToolState;
import org.countersign.core.team.TeamDocument;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tools of a remote connector, asked for off the request thread, and the way to pin one. */
final class ConnectorTools extends Div {
  private static final long serialVersionUID = 1L;

  private final TeamDesk desk;
  private final Connectors connectors;
  private final String team;
  private final ConnectorView connector;
  private final Div status = Boxes.div("standing");
  private final Div list = Boxes.div("stack tight");
  private @Nullable CompletableFuture<ConnectorView.ListedTools> asked;

  ConnectorTools(TeamDesk desk, Connectors connectors, String team, ConnectorView connector) {
    this.desk = desk;
    this.connectors = connectors;
    this.team = team;
    this.connector = connector;
    addClassNames("stack", "tight");
    status.getElement().setAttribute("role", "status");
    add(
        Boxes.div(
            "connection", Boxes.action(t("Show tools"), connector.name(), this::load), status),
        list);
    addAttachListener(attach -> {
      Registration polling = attach.getUI().addPollListener(poll -> collect());
      addDetachListener(detach -> {
        polling.remove();
        detach.unregisterListener();
      });
    });
  }

  static Div names(String label, List<String> names) {
    return Boxes.row(Texts.span("hint", label), Texts.name(String.join(", ", names)));
  }

  boolean isOpen() {
    return list.getComponentCount() > 0;
  }

  void load() {
    if (asked == null) {
      Caller caller = SignedIn.caller();
      asked =
          CompletableFuture.supplyAsync(
              () -> connectors.tools(caller, team, connector.name()),
              work -> Thread.ofPlatform().daemon().name("connector-tools").start(work));
      status.removeAll();
      status.add(Tone.BUSY.badge(t("Connecting")));
    }
  }

  private void collect() {
    CompletableFuture<ConnectorView.ListedTools> answer = asked;
    if (answer == null || !answer.isDone()) {
      return;
    }
    asked = null;
    status.removeAll();
    list.removeAll();
    if (answer.isCompletedExceptionally()) {
      status.add(
          new Div(
              Tone.BAD.badge(t("Not connected")),
              Texts.prose(Failures.explain(answer.exceptionNow()))));
    } else {
      status.add(Tone.GOOD.badge(t("Connected")));
      answer.resultNow().tools().forEach(tool -> list.add(row(tool)));
    }
  }

  private Component row(ListedTool tool) {
    Span state =
        switch (tool.state()) {
          case READS -> Tone.GOOD.badge(t("Only reads"));
          case ACTS -> Tone.WARNING.badge(t("Waits for a person"));
          case CHANGED -> Tone.BAD.badge(t("Changed since it was pinned"));
          case UNKNOWN -> Tone.PLAIN.badge(t("Not listed by the connector"));
        };
    Div summary = Boxes.row(Texts.code(tool.name()), state);
    summary.add(
        tool.bots().isEmpty()
            ? Texts.span("hint", t("No bot has it yet"))
            : Texts.name(String.join(", ", tool.bots())));
    return new Fold(summary, () -> details(tool));
  }

  /** The button lies below the definition, so that nobody pins what they were not shown. */
  private Component details(ListedTool tool) {
    Attempts attempts = new Attempts();
    Div details = Boxes.div("stack tight padded");
    Div buttons = Boxes.row();
    String digest = tool.digest();
    if (digest != null) {
      details.add(
          Texts.hint(
              "The connector wrote this, so it is only a claim. Pin a tool only if you know that it sends, publishes, deletes and pays nothing."),
          Texts.block(tool.definition()));
      if (tool.state() != ToolState.READS) {
        buttons.add(pinning(t("It only reads"), tool, TeamDocument.text(digest), attempts));
      }
    }
    if (connector.reads().contains(tool.name())) {
      buttons.add(pinning(t("Remove the pin"), tool, TeamDocument.ABSENT, attempts));
    }
    details.add(attempts, buttons);
    return details;
  }

  private Component pinning(String label, ListedTool tool, JsonNode pin, Attempts attempts) {
    return Boxes.action(
        label, tool.name(), () -> attempts.attempt(List.of(), () -> review(tool, pin)));
  }

  private void review(ListedTool tool, JsonNode pin) {
    Caller caller = SignedIn.caller();
    List<String> path = List.of(TeamDocument.CONNECTORS, connector.name(), "pins", tool.name());
    List<Edit> edits = List.of(new Edit.Put(path, desk.forms.open(caller, team).get(path), pin));
    new Review(
            desk,
            team,
            () -> desk.forms.propose(caller, team, edits),
            _ -> Optional.of(t("Tools that only read") + " › " + tool.name()),
            Map.of())
        .open(this::load);
  }
}
