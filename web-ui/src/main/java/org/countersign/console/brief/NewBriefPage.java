package org.countersign.console.brief;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeButton;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.app.authority.Grants;
import org.countersign.app.file.FileParts;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TaskFiles;
import org.countersign.app.team.Repertoires;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.file.FileChooser;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.request.Asked;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;

/** Takes a brief, from a form or as Markdown. */
@Dependent
@Route(value = "teams/:team/new", layout = Frame.class)
public final class NewBriefPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final TaskFiles files;
  private final FileParts parts;
  private final Grants grants;
  private final Repertoires repertoires;

  @Inject
  NewBriefPage(
      Teams teams, TaskFiles files, FileParts parts, Grants grants, Repertoires repertoires) {
    this.grants = grants;
    this.repertoires = repertoires;
    this.teams = teams;
    this.files = files;
    this.parts = parts;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView team = teams.get(caller, parameter(event, "team"));
    FileChooser attached = new FileChooser(parts, caller, team.name(), t("Attach files"));
    BriefFields.Submit submit =
        (brief, falseAlarm) ->
            UI.getCurrent()
                .navigate(
                    Links.task(
                        files.submit(
                            caller,
                            team.name(),
                            brief,
                            BriefFields.FILE_NAME,
                            true,
                            falseAlarm,
                            attached.files())));
    Map<NativeButton, Component> choices = new LinkedHashMap<>();
    choices.put(
        new NativeButton(t("Form")),
        new BriefFields(repositories(caller, team), repertoires.of(caller, team.name()), submit)
            .suitedTo(team));
    choices.put(new NativeButton(t("Markdown")), markdown(submit));
    Div ways =
        Boxes.div(
            "panel stack",
            Boxes.row(Boxes.div("layouts", choices.keySet().toArray(Component[]::new))));
    choices.forEach((button, way) -> {
      ways.add(way);
      button.addClickListener(_ -> choose(choices, button, attached));
    });
    choose(choices, choices.keySet().iterator().next(), attached);
    addClassName("narrow");
    add(
        Boxes.heading(
            "New brief",
            team.kept().isEmpty()
                ? t(
                    "Write it as you would for a colleague who is new to the code. It is frozen when you submit it.")
                : t("Write it as you would for a new colleague. It is frozen when you submit it.")),
        ways);
    return t("New brief · %s", team.name());
  }

  private static void choose(
      Map<NativeButton, Component> choices, NativeButton chosen, FileChooser attached) {
    choices.forEach((button, way) -> {
      button.getElement().setAttribute("aria-pressed", Boolean.toString(button.equals(chosen)));
      way.setVisible(button.equals(chosen));
      if (button.equals(chosen)) {
        // Above the way's problem and its button, and the same files whichever way is chosen.
        List<Component> above =
            way.getChildren()
                .takeWhile(part -> !(part instanceof Problem))
                .filter(part -> !part.equals(attached))
                .toList();
        way.getElement().insertChild(above.size(), attached.getElement());
      }
    });
  }

  /** The team's own, and those that a grant opens to it. */
  private List<String> repositories(Caller caller, TeamView team) {
    Stream<String> granted =
        grants.held(caller, team.name()).requests().stream()
            .filter(grant -> grant.state() == Request.State.IN_FORCE)
            .map(grant -> grant.team() + "/" + Asked.terms(grant, Terms.Grant.class).repository());
    return Stream.concat(team.repositories().stream(), granted).distinct().toList();
  }

  private static Component markdown(BriefFields.Submit submit) {
    TextArea text = new TextArea(t("Brief in Markdown"));
    text.addClassName("mono");
    text.setMinRows(16);
    text.setPlaceholder(
        """
        Class: standard
        Paths: src/orders/**, docs/orders.md
        Objective: Page the order list.
        Acceptance criteria:
        - A page holds at most 50 orders.\
        """);
    text.setHelperText(
        t("Each field may also be a heading. “countersign brief new” prints a skeleton."));
    Problem problem = new Problem();
    FalseAlarm falseAlarm =
        new FalseAlarm(reason -> submit.accept(text.getValue(), reason), problem);
    Button send = Boxes.primary("Submit brief", () -> problem.attempt(falseAlarm::send));
    return Boxes.stack(text, problem, falseAlarm, Boxes.row(send));
  }
}
