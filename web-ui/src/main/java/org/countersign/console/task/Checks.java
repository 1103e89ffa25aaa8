package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.CommitId;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskView;

/** What the gate and the reviewers said, newest first. */
final class Checks extends Div {
  private static final long serialVersionUID = 1L;

  private record Verdict(Review review, boolean counts) {}

  private final Live<GateResult> gate = new Live<>("gate", Checks::gate);
  private final Live<Verdict> reviews = new Live<>("stack reviews", Checks::review);

  Checks() {
    add(Boxes.panel("Gate and reviews", gate, reviews));
  }

  void show(TaskView task) {
    gate.show(task.gate());
    reviews.showAll(
        task.reviews().reversed().stream()
            .map(review -> new Verdict(review, review.commit().equals(task.head())))
            .toList());
    setVisible(gate.isVisible() || reviews.isVisible());
  }

  private static Component gate(GateResult gate) {
    Span passed =
        gate.waivers().isEmpty()
            ? Tone.GOOD.badge("Green")
            : Tone.WARNING.badge("Green, with a waiver");
    Span badge = gate.green() ? passed : Tone.BAD.badge("Red");
    Div check =
        check(t("Gate"), gate.commit(), badge, gate.findings().stream().map(Words::told).toList());
    List<String> commands = gate.commands();
    if (commands != null && !commands.isEmpty()) {
      check.addComponentAtIndex(
          1, Boxes.div("facts", commands.stream().map(Texts::code).toArray(Component[]::new)));
    }
    return check;
  }

  private static Component review(Verdict verdict) {
    Review review = verdict.review();
    boolean approves = review.verdict() == Review.Verdict.APPROVE;
    Tone tone = approves ? Tone.GOOD : Tone.WARNING;
    Span badge =
        (verdict.counts() ? tone : Tone.PLAIN).badge(approves ? "Approves" : "Asks for changes");
    Div check = check(t("Review by %s", review.bot()), review.commit(), badge, review.findings());
    if (!verdict.counts()) {
      check.addClassName("earlier");
      check.addComponentAtIndex(
          1, Texts.hint("This was on an earlier commit, and does not count."));
    }
    return check;
  }

  private static Div check(String title, CommitId commit, Span badge, List<String> findings) {
    Div check =
        Boxes.div(
            "check", Boxes.row(Texts.span("strong", title), Texts.code(commit.shortId()), badge));
    if (!findings.isEmpty()) {
      check.add(Texts.bullets(findings));
    }
    return check;
  }
}
