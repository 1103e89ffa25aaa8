package org.countersign.console.request;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.Tasks;
import org.countersign.console.diff.DiffView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Frame;
import org.countersign.console.page.HaltTarget;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.Diff;
import org.countersign.core.task.TaskState;

/** One request: what is asked, the task that it is about, and beside them the decision. */
@Dependent
@Route(value = "teams/:team/requests/:id([A-Za-z]-.+)", layout = Frame.class)
public final class RequestDetailPage extends Page {
  private static final long serialVersionUID = 1L;

  private record Stand(String id, String objective, TaskState state, String reason) {}

  private final Requests requests;
  private final Clearances clearances;
  private final Rosters rosters;
  private final Tasks tasks;
  private final TaskCommits commits;
  private List<HaltTarget> haltTargets = List.of();

  @Inject
  RequestDetailPage(
      Requests requests, Clearances clearances, Rosters rosters, Tasks tasks, TaskCommits commits) {
    this.requests = requests;
    this.clearances = clearances;
    this.rosters = rosters;
    this.tasks = tasks;
    this.commits = commits;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    haltTargets = List.of();
    Caller caller = SignedIn.caller();
    RequestView opened = requests.get(caller, parameter(event, "team"), parameter(event, "id"));
    String team = opened.team();
    RequestDesk desk = new RequestDesk(caller, requests, clearances, this::refreshAll);
    Live<RequestView> heading = new Live<>("request-heading", RequestDetailPage::heading);
    Live<RequestView> asked = new Live<>("asked", Asked::panel);
    Live<RequestView> conditions = new Live<>("checklist", request -> conditions(desk, request));
    Live<RequestView> decision =
        new Live<>("decision", request -> NextStep.of(desk, request, rosters.get(caller, team)));
    Live<RequestView> history = new Live<>("history", History::of);
    Live<Stand> stand = new Live<>("about", task -> stand(team, task));
    Live<CommitId> changes = new Live<>("changes", _ -> changes(caller, opened));
    Optional<String> about = Asked.task(opened).filter(id -> exists(caller, team, id));
    haltTargets = about.stream().map(id -> new HaltTarget(Halt.Scope.TASK, id)).toList();
    add(
        heading,
        Boxes.div(
            "task",
            Boxes.div("stack work", asked, conditions, stand, changes),
            Boxes.div("stack side", decision, history)));
    keepFresh(() -> {
      RequestView request = requests.get(caller, team, opened.id());
      Stream.of(heading, asked, decision, history).forEach(part -> part.show(request));
      conditions.show(request.conditions().isEmpty() ? null : request);
      about
          .map(id -> tasks.get(caller, team, id))
          .ifPresent(task -> {
            stand.show(new Stand(task.id(), task.objective(), task.state(), task.reason()));
            changes.show(request.state() == Request.State.PENDING ? task.head() : null);
          });
    });
    return Labels.title(opened) + " · " + team;
  }

  @Override
  protected List<HaltTarget> haltTargets() {
    return haltTargets;
  }

  /** A clearance's target is typed freely, and may only look like a task. */
  private boolean exists(Caller caller, String team, String task) {
    try {
      tasks.get(caller, team, task);
      return true;
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.NOT_FOUND) {
        throw refusal;
      }
      return false;
    }
  }

  private static Component heading(RequestView request) {
    return Boxes.div(
        "heading",
        Boxes.row(new H1(Labels.title(request)), Labels.badge(request.state())),
        Boxes.div(
            "facts",
            Texts.span("person", t("from %s", request.requested().by())),
            Times.of(request.requested().at())));
  }

  private static Component conditions(RequestDesk desk, RequestView request) {
    Div rows = Boxes.div("rows");
    for (RequestView.Condition condition : request.conditions()) {
      Div title =
          Boxes.div("condition-title", Texts.prose(condition.number() + ". " + condition.text()));
      Div row = Boxes.div("stack tight", title);
      if (condition.verified() != null) {
        title.add(Tone.GOOD.badge("Verified"));
        row.add(Deeds.of(request.team(), t("Verified"), condition.verified()));
      } else if (request.actions().contains(RequestView.Action.VERIFY)) {
        Button verify = new Button(t("Verify"), click -> desk.verify(request, condition));
        verify.setAriaLabel(t("Verify condition %s", condition.number()));
        title.add(verify);
      } else {
        title.add(Tone.WARNING.badge("Not verified"));
      }
      rows.add(row);
    }
    return Boxes.panel("Conditions", rows);
  }

  private static Component stand(String team, Stand task) {
    Anchor link =
        new Anchor(
            Links.task(team, task.id()),
            Texts.line(task.id() + ": " + task.objective().replaceAll("\\s+", " ")));
    link.addClassNames("strong", "clamp");
    return Boxes.panel(
        "Task",
        link,
        Boxes.div("standing", new Div(Tone.badge(task.state()), Texts.prose(told(task.reason())))));
  }

  /** A diff that cannot be had must not keep the approver from declining. */
  private Component changes(Caller caller, RequestView request) {
    Problem problem = new Problem();
    Section panel = Boxes.panel("Changes", problem);
    problem.attempt(() -> {
      Diff diff = commits.diff(caller, request.team(), Asked.task(request).orElseThrow());
      if (Asked.commit(request).filter(commit -> !commit.equals(diff.head().hex())).isPresent()) {
        panel.add(
            Tone.WARNING.notice(
                "The request is for another commit",
                Texts.prose(
                    t(
                        "These are the changes of %s, the task's head, which it does not cover.",
                        diff.head().shortId()))));
      }
      panel.add(new DiffView(diff));
    });
    return panel;
  }
}
