package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.function.Consumer;
import org.countersign.app.memory.Pages;
import org.countersign.app.memory.Proposals;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.Proposed;

/** A team's knowledge pages, below what its bots propose to add. */
@Dependent
@Route(value = "teams/:team/knowledge", layout = Frame.class)
public final class KnowledgePage extends Page {
  private static final long serialVersionUID = 1L;

  private final Pages pages;
  private final Proposals proposals;
  private final Teams teams;
  private final Roles roles;

  @Inject
  KnowledgePage(Pages pages, Proposals proposals, Teams teams, Roles roles) {
    this.pages = pages;
    this.proposals = proposals;
    this.teams = teams;
    this.roles = roles;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    boolean writes = roles.of(caller).maySubmitTo(team);
    Button add =
        Boxes.primary(
            "New page",
            () ->
                new PageEditor(null, null)
                    .open(
                        "New page",
                        "Save",
                        edit ->
                            UI.getCurrent()
                                .navigate(
                                    Links.page(team, pages.create(caller, team, edit).id()))));
    add.setVisible(writes);
    Live<Proposed> proposed = new Live<>("rows", each -> draw(caller, team, each, writes));
    Section waiting =
        Boxes.panel(
            "Proposed to remember",
            Texts.hint(
                "No bot is given these until a person confirms them. Check that they are true."),
            proposed);
    Live<PageView.Line> lines = new Live<>("items", line -> draw(team, line));
    Section all = Boxes.panel("Pages", lines);
    Div none =
        Boxes.empty(
            "No page yet",
            "Write down what the bots should know and the files do not tell, such as a rule and its reason.");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading("Knowledge", "Each bot is given the pages that bear on its task."),
            add),
        waiting,
        all,
        none);
    keepUp(() -> {
      proposed.showAll(proposals.list(caller, team).proposals());
      lines.showAll(pages.list(caller, team, true).pages());
      waiting.setVisible(proposed.isVisible());
      all.setVisible(lines.isVisible());
      none.setVisible(!lines.isVisible());
    });
    return t("Knowledge · %s", team);
  }

  private static Component draw(String team, PageView.Line line) {
    Anchor item =
        Links.item(
            Links.page(team, line.id()),
            line.title(),
            line.retired()
                ? Tone.WARNING.badge("Retired")
                : Tone.PLAIN.badge(Texts.label(line.dataClass())),
            Texts.span("task-id", line.id()),
            Times.of(line.changedAt()));
    if (line.peer() != null) {
      item.add(Hits.mark(line.peer()));
    }
    return item;
  }

  private Component draw(Caller caller, String team, Proposed proposed, boolean decides) {
    PageText content = proposed.content();
    Div facts = Boxes.div("facts", Texts.span("task-id", proposed.id()));
    if (proposed.bot() != null) {
      facts.add(Texts.name(proposed.bot()));
    }
    if (proposed.task() != null) {
      facts.add(new Span(new Anchor(Links.task(team, proposed.task()), proposed.task())));
    }
    facts.add(new Span(Texts.label(content.dataClass())), Times.of(proposed.at()));
    content.paths().forEach(path -> facts.add(Texts.code(path)));
    Problem problem = new Problem();
    Div row =
        Boxes.div(
            "stack tight",
            Texts.span("strong", content.title()),
            facts,
            Texts.prose(content.text()));
    proposed
        .flags()
        .forEach(
            flag -> row.add(Tone.WARNING.notice("Look at this first", Texts.prose(told(flag)))));
    Consumer<PageEdit> confirm =
        edit -> {
          proposals.confirm(caller, team, proposed.id(), edit);
          refreshAll();
        };
    if (decides) {
      row.add(
          problem,
          Boxes.row(
              Boxes.action(
                  "Confirm",
                  content.title(),
                  () -> problem.attempt(() -> confirm.accept(PageEdit.NONE))),
              Boxes.action(
                  "Edit",
                  content.title(),
                  () ->
                      new PageEditor(content, null).open("Edit the proposal", "Confirm", confirm)),
              Boxes.action(
                  "Decline",
                  content.title(),
                  () ->
                      problem.attempt(() -> {
                        proposals.decline(caller, team, proposed.id());
                        refreshAll();
                      }))));
    }
    return row;
  }
}
