package org.countersign.console.team;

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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.issue.Issues;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.console.chat.DraftCard;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.lead.DraftView;
import org.jspecify.annotations.Nullable;

/** The drafts that the forges' issues have become, and how the server hears of them. */
@Dependent
@Route(value = "teams/:team/settings/issues", layout = Frame.class)
public final class IssuesPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private record Row(IssuesView.Line line, boolean mayDraft) {}

  private final Issues issues;
  private final Drafts drafts;
  private final Problem problem = new Problem();

  @Inject
  IssuesPage(TeamDesk desk, Issues issues, Drafts drafts) {
    super(desk, Tab.ISSUES);
    this.issues = issues;
    this.drafts = drafts;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    String of = team;
    Button look = new Button(t("Look now"), _ -> act(() -> issues.look(caller, of)));
    Live<Row> open = new Live<>("rows", row -> draft(caller, row));
    Live<IssuesView.Source> sources = new Live<>("rows", IssuesPage::source);
    Live<String> webhook = new Live<>("stack tight", IssuesPage::webhook);
    Live<Row> others = new Live<>("rows", row -> other(caller, row));
    Section waiting = Boxes.panel(t("Open drafts"), open);
    Section forges = Boxes.panel(t("Forges"), sources);
    Section hook = Boxes.panel(t("Webhook"), webhook);
    Section earlier = Boxes.panel(t("Other issues"), others);
    Div nothing =
        Boxes.empty(
            t("No forge is asked for issues"),
            t("Name a repository's forge, and the label that its issues are to have."),
            Links.button(Tab.REPOSITORIES.address(of), t("Repositories")));
    add(
        Boxes.div(
            "introduction",
            Texts.hint(
                "An open issue with the label becomes a draft. Nothing runs until a lead confirms it."),
            look),
        problem,
        nothing,
        waiting,
        forges,
        hook,
        earlier);
    return () -> {
      IssuesView view = issues.list(caller, of);
      Map<Boolean, List<Row>> rows =
          view.issues().stream()
              .map(line -> new Row(line, view.mayDraft()))
              .collect(
                  Collectors.partitioningBy(row -> row.line().state() == IssuesView.State.OPEN));
      look.setVisible(
          view.mayDraft() && view.repositories().stream().anyMatch(each -> each.label() != null));
      nothing.setVisible(view.repositories().isEmpty());
      show(waiting, open, rows.getOrDefault(true, List.of()));
      show(forges, sources, view.repositories());
      show(hook, webhook, Stream.ofNullable(view.webhook()).toList());
      show(earlier, others, rows.getOrDefault(false, List.of()));
    };
  }

  private static <T> void show(Section panel, Live<T> list, List<T> values) {
    list.showAll(values);
    panel.setVisible(!values.isEmpty());
  }

  private Component draft(Caller caller, Row row) {
    String id = Objects.requireNonNull(row.line().draft());
    return Boxes.div(
        "stack tight",
        heading(row.line(), Texts.span("task-id", id)),
        new Fold(
            Texts.name(row.line().objective()),
            () -> {
              DraftView draft = drafts.get(caller, team, id);
              return Boxes.div(
                  "padded stack tight",
                  Texts.hint("Anybody may have written the issue. Read it, and narrow the Paths."),
                  row.mayDraft()
                      ? new DraftCard(caller, drafts, draft, this::refreshAll)
                      : Texts.block(draft.brief()));
            }));
  }

  private Component other(Caller caller, Row row) {
    IssuesView.Line line = row.line();
    String task = line.task();
    Div heading =
        heading(
            line,
            task != null
                ? new Anchor(Links.task(team, task), t("Started as %s", task))
                : line.reason() == null ? Tone.PLAIN.badge("Dropped") : Tone.BAD.badge("Refused"));
    Div whole = Boxes.div("stack tight", heading);
    if (line.reason() != null) {
      whole.add(Texts.prose(told(line.reason())));
      return whole;
    }
    if (!line.objective().isEmpty()) {
      whole.add(Texts.name(line.objective()));
    }
    if (row.mayDraft() && line.listed()) {
      heading.add(
          Boxes.action(
              "Draft again",
              name(line),
              () -> act(() -> issues.again(caller, team, line.repository(), line.number()))));
    }
    return whole;
  }

  private static Div heading(IssuesView.Line line, Component state) {
    Span name = Texts.name(name(line));
    name.addClassName("strong");
    Div title = Boxes.row(line.url().isEmpty() ? name : outside(line.url(), name), state);
    if (!line.listed()) {
      title.add(Tone.PLAIN.badge("Closed, or without the label"));
    }
    title.add(Times.of(line.seenAt()));
    return Boxes.div("row spread", title);
  }

  private static Anchor outside(String url, Component text) {
    Anchor link = new Anchor(url, text);
    link.setTarget("_blank");
    link.getElement().setAttribute("rel", "noopener noreferrer");
    return link;
  }

  private static String name(IssuesView.Line line) {
    return line.repository() + "#" + line.number();
  }

  private static Component source(IssuesView.Source source) {
    Members facts = new Members();
    if (source.label() != null) {
      facts
          .with(t("Label"), Texts.code(source.label()))
          .with(t("Last look"), time(source.lookedAt()));
    }
    if (source.webhookSecret() != null) {
      Div last = Boxes.row(time(source.deliveredAt()));
      if (source.event() != null) {
        last.add(Texts.code(source.event()));
      }
      facts
          .with(t("Webhook's secret"), Texts.code(source.webhookSecret()))
          .with(t("Last delivery"), last);
    }
    Div row =
        Boxes.div(
            "stack tight",
            Boxes.row(
                Texts.recorded(Texts.span("strong", source.repository())),
                Texts.name(source.project())),
            facts);
    Instant refused = source.webhookSecret() == null ? null : source.refusedAt();
    if (refused != null
        && (source.deliveredAt() == null || refused.isAfter(source.deliveredAt()))) {
      row.add(
          Tone.WARNING.notice(
              t("A delivery to the team had no valid signature"),
              Boxes.row(Times.of(refused)),
              Texts.prose(t("Check that the forge's webhook has the secret's value."))));
    }
    if (source.problem() != null) {
      row.add(
          Tone.WARNING.notice(
              t("The last look ran into a problem"), Texts.prose(told(source.problem()))));
    }
    return row;
  }

  private static Component time(@Nullable Instant time) {
    return time == null ? new Span(t("Never")) : Times.of(time);
  }

  private static Component webhook(String path) {
    Div box =
        Boxes.div(
            "stack tight",
            Texts.hint(
                "Add this address to the forge, with the secret's value, for the events of issues and pull requests."));
    UI.getCurrent()
        .getPage()
        .executeJs("return document.baseURI.replace(/[/]$/, '')")
        .then(String.class, address -> box.add(Boxes.copyable(t("the address"), address + path)));
    return box;
  }

  private void act(Runnable work) {
    problem.attempt(work);
    refreshAll();
  }
}
