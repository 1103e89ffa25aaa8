package org.countersign.console.team;

import static java.util.Map.entry;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.Map;
import org.countersign.app.connector.Connectors;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.connector.ConnectorView;

/** A team's connectors, and on request the tools of each. */
@Dependent
@Route(value = "teams/:team/settings/connectors", layout = Frame.class)
public final class ConnectorsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final Connectors connectors;

  @Inject
  ConnectorsPage(TeamDesk desk, Connectors connectors) {
    super(desk, Tab.CONNECTORS);
    this.connectors = connectors;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Map<String, ConnectorTools> tools = new HashMap<>();
    Live<ConnectorView> rows = new Live<>("rows", connector -> row(connector, tools));
    Paragraph none = Texts.prose(t("The team has no connector."));
    add(
        Boxes.panel(
            t("Connectors"),
            introduction(
                t(
                    "MCP servers whose tools bots may call. A call waits for a person, unless somebody has said that the tool only reads."),
                t("Add a connector")),
            rows,
            none));
    return () -> {
      rows.showAll(connectors.list(caller, team).connectors());
      none.setVisible(!rows.isVisible());
    };
  }

  /** {@code earlier} has each connector's tools, which stay open when a pin redraws its row. */
  private Component row(ConnectorView connector, Map<String, ConnectorTools> earlier) {
    String url = connector.url();
    Div title = Boxes.row(entry(connector.name()));
    if (connector.bots().isEmpty()) {
      title.add(Tone.PLAIN.badge(t("No bot has it yet")));
    }
    Div row =
        Boxes.div(
            "stack tight",
            title,
            url == null
                ? Boxes.div(
                    "facts",
                    new Span(t("In the sandbox")),
                    Texts.code(String.join(" ", connector.command())))
                : Boxes.div("facts", Texts.name(url)));
    if (!connector.bots().isEmpty()) {
      row.add(ConnectorTools.names(t("Bots"), connector.bots()));
    }
    if (!connector.reads().isEmpty()) {
      row.add(ConnectorTools.names(t("Tools that only read"), connector.reads()));
    }
    if (url != null && mayChange) {
      ConnectorTools tools = new ConnectorTools(desk, connectors, team, connector);
      ConnectorTools before = earlier.put(connector.name(), tools);
      if (before != null && before.isOpen()) {
        tools.load();
      }
      row.add(tools);
    }
    return row;
  }
}
