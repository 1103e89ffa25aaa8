package org.countersign.console.task;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.request.Labels;
import org.countersign.core.authority.Waived;
import org.countersign.core.decision.Ballot;
import org.countersign.core.dependency.DependencyReport;
import org.countersign.core.task.Flag;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskView;

/** What a person should see before anything else. */
final class Attention extends Div {
  private static final long serialVersionUID = 1L;

  private final TaskDesk desk;
  private final Live<String> question = new Live<>("question", this::question);
  private final Live<List<String>> gateFiles = new Live<>("gate-files", Attention::gateFiles);
  private final Live<List<String>> trustRoots = new Live<>("trust-roots", Attention::trustRoots);
  private final Live<List<String>> unchecked = new Live<>("unchecked", Attention::unchecked);
  private final Live<Waived> waivers = new Live<>("stack tight waived", this::waived);
  private final Live<Flag> flags = new Live<>("stack tight", Attention::flag);

  Attention(TaskDesk desk) {
    this.desk = desk;
    addClassNames("stack", "tight");
    add(question, trustRoots, gateFiles, unchecked, waivers, flags);
  }

  void show(TaskView task) {
    question.show(
        task.actions().contains(TaskAction.ANSWER)
            ? Objects.requireNonNullElse(task.question(), task.reason())
            : null);
    List<String> changed = task.gate() == null ? List.of() : task.gate().gateFilesChanged();
    gateFiles.show(changed.isEmpty() ? null : changed);
    List<String> roots = task.gate() == null ? List.of() : task.gate().trustRootsChanged();
    trustRoots.show(roots.isEmpty() ? null : roots);
    DependencyReport report = task.gate() == null ? null : task.gate().dependencies();
    unchecked.show(report == null || report.gaps().isEmpty() ? null : report.gaps());
    waivers.showAll(task.waivers());
    flags.showAll(task.flags());
    setVisible(getChildren().anyMatch(Component::isVisible));
  }

  private Component question(String text) {
    Ballot ballot = Ballot.read(text);
    Div asked = Boxes.div("stack tight", Texts.prose(ballot.text()));
    if (!ballot.options().isEmpty()) {
      asked.add(Texts.bullets(ballot.options()));
    }
    TextArea answer = new TextArea(t("Your answer"));
    answer.setMinRows(3);
    Problem problem = new Problem();
    FalseAlarm falseAlarm =
        new FalseAlarm(reason -> desk.answer(answer.getValue(), reason), problem);
    Button send = Boxes.primary("Send answer", () -> problem.attempt(falseAlarm::send));
    return Tone.WARNING.notice(
        "The worker has a question", asked, answer, problem, falseAlarm, Boxes.row(send));
  }

  private static Component gateFiles(List<String> paths) {
    return Tone.WARNING.notice(
        "This commit changes the gate itself",
        Texts.prose(
            t(
                "A green gate says less when the work has changed what it checks. Read these files with care:")),
        Texts.bullets(paths.stream().map(Texts::line).toList()));
  }

  private static Component trustRoots(List<String> paths) {
    return Tone.WARNING.notice(
        "This commit changes the bots' instructions",
        Texts.prose(t("Later runs obey these files, so approving it counts as relaxing a rule:")),
        Texts.bullets(paths.stream().map(Texts::line).toList()));
  }

  private static Component unchecked(List<String> gaps) {
    return Tone.WARNING.notice(
        "Some new dependencies could not be checked",
        Texts.prose(t("Neither advisories nor the cooldown speak for these. Judge them yourself:")),
        Texts.bullets(gaps.stream().map(Words::told).toList()));
  }

  private Component waived(Waived waived) {
    return Tone.WARNING.notice(
        "A check was waived",
        new Paragraph(
            around(
                "The commit does not meet “%s”. It passed by the waiver %s.",
                new Text(told(Labels.check(waived.check()))),
                new Anchor(Links.request(desk.team(), waived.waiver()), waived.waiver()))));
  }

  private static Component flag(Flag flag) {
    return Tone.WARNING.notice(t("Flag from %s", flag.bot()), Texts.prose(flag.text()));
  }
}
