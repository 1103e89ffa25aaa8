package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.function.Supplier;
import org.countersign.app.file.Markdown;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.chat.Turn;

/** A person's message, and below it the lead's answer as it comes. */
final class TurnBox extends Div {
  private static final long serialVersionUID = 1L;

  private record Ending(Turn.State state, String reason) {}

  private final Live<String> asked = new Live<>("asked", Texts::prose);
  private final Live<String> tools = new Live<>("facts", words -> Texts.span("did", words));
  private final Div reply = Boxes.div("document reply");
  private final Live<Ending> ending;
  private String shown = "";

  /** {@code again} sends the same message once more; {@code log} gives the run's output. */
  TurnBox(Turn turn, Runnable again, Supplier<String> log) {
    ending = new Live<>("ending", how -> ending(how, again, log));
    Span mark = new Span();
    mark.addClassName("lead-mark");
    addClassName("turn");
    add(
        asked,
        Boxes.div(
            "answer",
            mark,
            Boxes.div(
                "stack tight",
                Boxes.div("facts", Texts.name(turn.bot()), Times.of(turn.askedAt())),
                tools,
                reply,
                ending)));
  }

  void show(Turn turn) {
    asked.show(turn.erased() ? t("Its text has been erased.") : turn.message());
    tools.showAll(turn.tools().stream().map(TurnBox::tool).distinct().toList());
    if (!turn.reply().equals(shown)) {
      shown = turn.reply();
      Markdown.html(Texts.lines(shown))
          .ifPresentOrElse(
              html -> reply.getElement().setProperty("innerHTML", html),
              () -> reply.setText(Texts.lines(shown)));
    }
    reply.setVisible(!shown.isEmpty());
    // A screen reader waits for the whole answer.
    getElement().setAttribute("aria-busy", Boolean.toString(turn.state().isOpen()));
    ending.show(
        turn.state() == Turn.State.ANSWERED ? null : new Ending(turn.state(), turn.reason()));
  }

  private static String tool(String name) {
    return switch (name) {
      case "read_board", "report" -> t("Read the board");
      case "read_task", "read_diff" -> t("Read a task");
      case "read_goal", "classify" -> t("Looked at goals");
      case "collect_questions" -> t("Collected the questions");
      case "search_memory", "read_page" -> t("Searched the knowledge");
      case "read_schedule" -> t("Read the schedule");
      case "draft_brief" -> t("Drafted a brief");
      case "propose_goal", "propose_schedule", "propose_page" -> t("Made a proposal");
      default -> t("Called another tool");
    };
  }

  private static Component ending(Ending how, Runnable again, Supplier<String> log) {
    if (how.state().isOpen()) {
      return Boxes.row(
          Tone.BUSY.badge(how.reason().isEmpty() ? t("Thinking") : t("Queued")),
          Texts.hint(how.reason()));
    }
    if (how.state() == Turn.State.STOPPED) {
      return Texts.hint("You stopped this answer.");
    }
    return (how.state() == Turn.State.LIMITED ? Tone.WARNING : Tone.BAD)
        .notice(
            "The lead could not answer",
            Texts.prose(told(how.reason())),
            new Fold(new Span(t("Log")), () -> Texts.block(log.get())),
            Boxes.row(new Button(t("Send it again"), _ -> again.run())));
  }
}
