package org.countersign.console.team;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Repertoires;
import org.countersign.console.flow.FlowDrawing;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.pack.RepertoireView;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.pack.RepertoireView.FlowEntry;

/** The classes that a brief can name, their flows, and the form for the team's own. */
@Dependent
@Route(value = "teams/:team/settings/flows", layout = Frame.class)
public final class FlowsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final Repertoires repertoires;

  @Inject
  FlowsPage(TeamDesk desk, Repertoires repertoires) {
    super(desk, Tab.FLOWS);
    this.repertoires = repertoires;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<ClassEntry> classes = new Live<>("classes", FlowsPage::row);
    Live<FlowEntry> flows = new Live<>("stack tight", FlowsPage::fold);
    Div place = new Div();
    add(
        Boxes.panel(
            t("Classes"),
            Texts.hint(t("A brief's class picks its flow, and who does the work.")),
            classes),
        Boxes.panel(
            t("Flows"), Texts.hint(t("A task keeps the flow that it was submitted under.")), flows),
        place);
    edit(place, MethodForm::new);
    return () -> {
      RepertoireView all = repertoires.of(caller, team);
      classes.showAll(all.classes());
      flows.showAll(all.flows());
    };
  }

  private static Component row(ClassEntry each) {
    Div facts =
        Boxes.div(
            "facts",
            around("flow %s", Texts.name(each.flow())),
            new Span(BotForm.roleName(each.role().word())),
            new Span(t("tier: %s", Texts.label(each.tier()))));
    if (each.effort() != null) {
      facts.add(new Span(t("effort: %s", Texts.label(each.effort()))));
    }
    if (each.writes()) {
      facts.add(new Span(count(each.reviews(), "%s review", "%s reviews")));
    }
    if (each.security()) {
      facts.add(new Span(t("may change sensitive paths")));
    }
    return Boxes.div(
        "class-row",
        title(each.name(), each.own()),
        new Div(about(each.description(), each.own()), facts));
  }

  private static Component fold(FlowEntry flow) {
    return new Fold(
        Boxes.div(
            "class-row", title(flow.name(), flow.own()), about(flow.description(), flow.own())),
        () ->
            Boxes.div(
                "flow-beside padded",
                new FlowDrawing(flow.shape(), null),
                Texts.recorded(Texts.block(flow.text()))));
  }

  private static Div title(String name, boolean own) {
    Div title = Boxes.row(Texts.name(name));
    if (own) {
      title.add(Tone.PLAIN.badge(t("The team's own")));
    }
    return title;
  }

  private static Span about(String description, boolean own) {
    return Texts.span("", own ? description : told(description));
  }
}
