package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.authority.Halt;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.Printable;

/** A team's repositories, each with its checks. */
@Dependent
@Route(value = "teams/:team/settings/repositories", layout = Frame.class)
public final class RepositoriesPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final RepositoryChecks checks;

  @Inject
  RepositoriesPage(TeamDesk desk, RepositoryChecks checks) {
    super(desk, Tab.REPOSITORIES);
    this.checks = checks;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<RepositorySpec> rows = new Live<>("rows", repository -> row(caller, repository));
    add(
        Boxes.panel(
            t("Repositories"),
            introduction(
                t(
                    "A check runs setup and gate on the base with no bot, so a broken gate costs no tokens."),
                t("Add a repository")),
            rows));
    return () -> {
      rows.showAll(desk.forms.policy(caller, team).repositories());
      rows.getChildren().map(RepositoryRow.class::cast).forEach(RepositoryRow::refresh);
    };
  }

  private RepositoryRow row(Caller caller, RepositorySpec repository) {
    String name = repository.name();
    RepositoryRow row =
        new RepositoryRow(
            checks, caller, team, name, entry(name), halt(Halt.Scope.REPOSITORY, name));
    Div facts =
        Boxes.div(
            "facts",
            repository.isKept()
                ? new Span(new Anchor(Links.files(team) + "/" + name, t("kept by this server")))
                : Texts.span("", repository.url()));
    if (repository.branch() != null) {
      facts.add(new Span(t("branch %s", repository.branch())));
    }
    if (!repository.gate().isEmpty()) {
      facts.add(new Span(t("gate: %s", Texts.line(Printable.clip(repository.gate(), 80)))));
    }
    row.addComponentAtIndex(1, facts);
    if (!repository.isKept()) {
      row.addComponentAtIndex(2, connectionTest(name, new Connections.Choice(name, null, null)));
    }
    return row;
  }
}
