package org.countersign.console.brief;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.scan.TextScans;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.BriefForm;
import org.countersign.core.brief.Briefs;
import org.countersign.core.pack.RepertoireView;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.queue.Priority;
import org.countersign.core.scan.Finding;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;

/**
 * The form for a brief. The server judges what was typed, and its refusal is shown at the field.
 */
public final class BriefFields extends Div {
  /** What refusals call a brief that came from no file. */
  public static final String FILE_NAME = "brief";

  private static final long serialVersionUID = 1L;
  private static final Pattern PLACE = Pattern.compile("^" + FILE_NAME + "(:\\d+)?: ");

  /** Submits a brief, with an approver's reason to exempt its findings if there is one. */
  public interface Submit {
    void accept(String brief, @Nullable String falseAlarm);
  }

  private final TextArea objective =
      field(t("Objective"), 3, t("What is to be achieved, and why."));
  private final TextArea criteria =
      field(t("Acceptance criteria"), 3, t("What a reviewer can check, one on each line."));
  private final TextArea paths =
      field(
          t("Paths"),
          2,
          t(
              "The gate refuses a change to any other file. * stays in a folder, ** crosses folders, and ** alone allows everything."));
  private final TextArea scope =
      field(t("Scope"), 2, t("What to work on, and what to leave alone."));
  private final TextArea inputs =
      field(t("Inputs"), 2, t("Files, examples and facts to start from."));
  private final TextArea output =
      field(t("Expected output"), 2, t("What should exist at the end."));
  private final TextArea egress =
      field(
          t("Hosts"),
          1,
          t(
              "Those that the work needs beside the team's. The task starts once an approver has said yes to them."));
  private final Select<String> tier = choice("Tier", t("As its class has it"), Tier.values());
  private final Select<String> effort =
      choice("Reasoning effort", t("As the team has it"), Effort.values());
  private final Select<String> dataClass =
      choice("Data class", t("As the repository has it"), DataClass.values());
  private final Select<String> priority =
      choice("Priority", t("Normal"), new Priority[] {Priority.HIGH, Priority.LOW});
  private final TextArea depends =
      field(t("Waits for"), 1, t("Tasks that must be done first, such as T-3, T-4."));
  private final Select<ClassEntry> briefClass = new Select<>();
  private final StepChoices steps = new StepChoices();
  private final TextArea threatModel =
      field(
          t("Threat model"),
          3,
          t("Who could do what harm through this change, and what is to stop them."));
  private final Select<String> repository = new Select<>();

  public BriefFields(List<String> repositories, RepertoireView repertoire, Submit submit) {
    objective.setRequiredIndicatorVisible(true);
    objective.setAutofocus(true);
    paths.addClassName("mono");
    paths.setPlaceholder("src/orders/**, docs/orders.md");
    briefClass.setLabel(t("Class"));
    briefClass.setItems(repertoire.classes());
    briefClass.setItemLabelGenerator(
        each -> each.own() ? each.name() : told(Texts.sentence(each.name())));
    briefClass.addValueChangeListener(change -> {
      ClassEntry chosen = change.getValue();
      briefClass.setHelperText(
          chosen.own() ? Texts.line(chosen.description()) : told(chosen.description()));
      steps.offer(chosen, repertoire.flow(chosen.flow()));
      threatModel.setVisible(chosen.security() || !threatModel.isEmpty());
      paths.setRequiredIndicatorVisible(chosen.writes());
    });
    briefClass.setValue(
        repertoire.classes().stream()
            .filter(each -> each.name().equals(BriefClass.STANDARD.word()))
            .findFirst()
            .orElseThrow());
    repository.setLabel(t("Repository"));
    repository.setItems(repositories);
    repository.setValue(repositories.getFirst());
    repository.setVisible(repositories.size() > 1);
    Problem problem = new Problem();
    FalseAlarm falseAlarm = new FalseAlarm(reason -> send(submit, reason), problem);
    Button send = Boxes.primary("Submit brief", () -> problem.attempt(falseAlarm::send));
    addClassNames("stack", "form");
    add(
        objective,
        criteria,
        paths,
        Boxes.div("pair", briefClass, repository),
        threatModel,
        steps,
        new Fold(
            new Span(t("Scope, inputs and expected output (optional)")),
            () -> Boxes.div("stack padded", scope, inputs, output)),
        new Fold(
            new Span(t("Model, data class and hosts (optional)")),
            () -> Boxes.div("stack padded", Boxes.div("pair", tier, effort), dataClass, egress)),
        new Fold(
            new Span(t("Priority and earlier tasks (optional)")),
            () -> Boxes.div("stack padded", priority, depends)),
        problem,
        falseAlarm,
        Boxes.row(send));
  }

  private void send(Submit submit, @Nullable String falseAlarm) {
    List<TextArea> fields =
        List.of(objective, criteria, paths, threatModel, scope, inputs, output, egress, depends);
    fields.forEach(field -> field.setInvalid(false));
    try {
      submit.accept(
          Briefs.compose(
              new BriefForm(
                  objective.getValue(),
                  criteria.getValue(),
                  paths.getValue(),
                  briefClass.getValue().name(),
                  repository.isVisible() ? repository.getValue() : "",
                  scope.getValue(),
                  inputs.getValue(),
                  output.getValue(),
                  egress.getValue(),
                  tier.getValue(),
                  effort.getValue(),
                  dataClass.getValue(),
                  threatModel.getValue(),
                  steps.turned(StepChoices.ON),
                  steps.turned(StepChoices.OFF),
                  priority.getValue(),
                  depends.getValue())),
          falseAlarm);
    } catch (Refusal refusal) {
      // A line number would point into a text that the person has never seen.
      String reason = Texts.sentence(PLACE.matcher(told(refusal.reason())).replaceFirst(""));
      switch (refusal.code()) {
        case TextScans.REFUSED, TextScans.NEEDS_APPROVER -> {
          List<String> found = fields.stream().flatMap(BriefFields::markFindings).toList();
          throw Refusal.refused(
              refusal.code(),
              found.isEmpty() ? refusal.reason() : String.join(" ", found),
              refusal.remedy());
        }
        case "no-objective" -> mark(objective, t("A brief needs an objective."));
        case "no-paths" -> mark(paths, t("List what may change. Write ** for everything."));
        case "threat-model-needed" -> {
          threatModel.setVisible(true);
          mark(
              threatModel,
              briefClass.getValue().security()
                  ? reason
                  : reason + " " + t("It then gets the class security."));
        }
        case "bad-path", "too-many-paths" -> mark(paths, reason + " " + told(refusal.remedy()));
        default ->
            throw new Refusal(
                refusal.kind(), refusal.code(), reason, told(refusal.remedy()), refusal);
      }
    }
  }

  /** Tells each high finding by its field and the line there. */
  private static Stream<String> markFindings(TextArea field) {
    List<Finding> high =
        ScreenedText.of(field.getValue()).findings().stream()
            .filter(Finding::halts)
            .limit(3)
            .toList();
    if (!high.isEmpty()) {
      mark(field, t("The scanner refuses line %s.", high.getFirst().line()));
    }
    return high.stream()
        .map(each ->
            t(
                    "The scanner found %s in “%s”, on line %s.",
                    each.rule().word(), field.getLabel(), each.line())
                + " "
                + told(each.rule().description()));
  }

  /**
   * For a team all of whose repositories the server keeps, starts with a text and not with code.
   */
  public BriefFields suitedTo(TeamView team) {
    if (team.kept().equals(team.repositories())) {
      briefClass
          .getListDataView()
          .getItems()
          .filter(each -> each.name().equalsIgnoreCase(BriefClass.DOCUMENT.word()))
          .findFirst()
          .ifPresent(briefClass::setValue);
      paths.setPlaceholder("letters/reply.md");
      paths.setHelperText(
          t(
              "The files that the bots may write. letters/** stands for a whole folder, and ** for everything."));
    }
    return this;
  }

  private static void mark(TextArea field, String message) {
    field.setErrorMessage(Texts.line(message));
    field.setInvalid(true);
    field.focus();
  }

  private static TextArea field(String label, int rows, String help) {
    TextArea field = new TextArea(label);
    field.setMinRows(rows);
    field.setHelperText(help);
    field.setManualValidation(true);
    return field;
  }

  private static Select<String> choice(String label, String unset, Named[] words) {
    Select<String> choice = new Select<>();
    choice.setLabel(told(label));
    choice.setItems(Stream.concat(Stream.of(""), Stream.of(words).map(Named::word)).toList());
    choice.setItemLabelGenerator(word -> word.isEmpty() ? unset : told(Texts.sentence(word)));
    choice.setValue("");
    return choice;
  }
}
