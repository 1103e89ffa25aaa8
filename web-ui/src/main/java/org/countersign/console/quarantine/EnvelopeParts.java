package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import java.util.Set;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;

/** What the pages show alike of an envelope. */
final class EnvelopeParts {
  private static final Set<EnvelopeState> RECEIPTS =
      Set.of(
          EnvelopeState.DELIVERED,
          EnvelopeState.APPLIED,
          EnvelopeState.DECLINED,
          EnvelopeState.REFUSED);

  private EnvelopeParts() {}

  static String title(EnvelopeLine line) {
    String peer = line.peer();
    boolean in = line.incoming();
    return switch (line.kind()) {
      case BRIEF -> in ? t("A brief from %s", peer) : t("A brief for %s", peer);
      case RESULT -> in ? t("A result from %s", peer) : t("A result for %s", peer);
      case QUESTION -> in ? t("A question from %s", peer) : t("A question for %s", peer);
      case ANSWER -> in ? t("An answer from %s", peer) : t("An answer for %s", peer);
      default -> in ? t("Knowledge from %s", peer) : t("Knowledge for %s", peer);
    };
  }

  static Span badge(EnvelopeLine line) {
    Tone tone =
        switch (line.state()) {
          case HELD -> Tone.WARNING;
          case QUEUED, SENT, DELIVERED -> Tone.PLAIN;
          case APPLIED -> Tone.GOOD;
          case DECLINED, REFUSED, FAILED -> Tone.BAD;
        };
    return tone.badge(Texts.label(line.state()));
  }

  static Div facts(EnvelopeLine line) {
    return Boxes.div(
        "facts",
        Texts.span("task-id", line.id()),
        new Span(Texts.label(line.dataClass())),
        Times.of(line.at()));
  }

  /** As text alone: no markup and no link of a peer's comes to life. */
  static Div content(EnvelopeView view) {
    Div all = Boxes.div("stack tight");
    Div others = Boxes.div("summary");
    for (Content.Part part : view.content()) {
      if (part.equals(view.content().getFirst())) {
        all.add(untranslated(Texts.block(part.text())));
      } else {
        others.add(row(label(part.name()), untranslated(Texts.prose(part.text()))));
      }
    }
    if (others.getComponentCount() > 0) {
      all.add(others);
    }
    if (view.erased()) {
      all.add(Texts.hint("Its content is erased."));
    }
    return all;
  }

  /** Its states with their entries, the reason on its receipt, and what applying made. */
  static Div history(EnvelopeView view) {
    EnvelopeLine line = view.envelope();
    Div all = Boxes.div("stack tight");
    for (EnvelopeView.Stage stage : view.history()) {
      String state = Texts.label(stage.state());
      boolean receipt = !line.incoming() && RECEIPTS.contains(stage.state());
      all.add(
          Boxes.div(
              "facts",
              Texts.span(
                  "who",
                  receipt
                      ? t("Receipt from %s: %s", line.peer(), state)
                      : stage.by() == null ? state : t("%s by %s", state, stage.by())),
              Times.of(stage.at()),
              new Span(
                  new Anchor(
                      Links.entry(view.team(), stage.entry()), t("entry %s", stage.entry())))));
    }
    if (view.remark() != null) {
      all.add(Tone.PLAIN.notice("Reason", untranslated(Texts.prose(view.remark()))));
    }
    String made = line.made();
    if (made != null) {
      String address =
          made.startsWith("K-") ? Links.page(view.team(), made) : Links.task(view.team(), made);
      all.add(new Paragraph(around("Applying it has made %s.", new Anchor(address, made))));
    }
    return all;
  }

  static Div row(String label, Component value) {
    return new Div(Texts.span("hint", label), value);
  }

  static <T extends Component> T untranslated(T part) {
    part.getElement().setAttribute("translate", "no");
    return part;
  }

  /** The way to the rest of a list. */
  static Component older(String address, String next) {
    Anchor link = Links.button(address + "?before=" + next, "Older ones");
    link.addClassName("quiet");
    return Boxes.row(link);
  }

  static String before(BeforeEnterEvent event) {
    return event.getLocation().getQueryParameters().getSingleParameter("before").orElse("");
  }

  private static String label(String member) {
    return switch (member) {
      case "task" -> t("Task");
      case "name" -> t("Name");
      case "options" -> t("Options");
      case "repository" -> t("Repository");
      case "base" -> t("Base commit");
      default -> member;
    };
  }
}
