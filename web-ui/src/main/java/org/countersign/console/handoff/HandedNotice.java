package org.countersign.console.handoff;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.Objects;
import java.util.function.Consumer;
import org.countersign.app.handoff.Results;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.core.CommitId;
import org.countersign.core.evidence.Disclosure;
import org.countersign.core.handoff.Handed;
import org.countersign.core.handoff.ResultOrder;
import org.countersign.core.handoff.ResultPreview;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/**
 * On a task's page: which peer it comes from, the way to its thread, and the result to send back.
 */
public final class HandedNotice {
  private final Results results;
  private final Caller caller;
  private final String team;
  private final boolean lead;

  public HandedNotice(Results results, Caller caller, String team, boolean lead) {
    this.results = results;
    this.caller = caller;
    this.team = team;
    this.lead = lead;
  }

  /** What it shows of a task. */
  public record Shown(String task, Handed from, TaskState state) {
    public static @Nullable Shown of(TaskView task) {
      return task.handed() == null ? null : new Shown(task.id(), task.handed(), task.state());
    }
  }

  public Component draw(Shown shown) {
    Handed from = shown.from();
    String thread = Links.thread(team, results.envelopeOf(caller, team, from));
    Div next = Boxes.row();
    if (from.isForeign() && lead && !shown.state().isMoving()) {
      boolean merged = shown.state() == TaskState.MERGED;
      next.add(
          merged
              ? Boxes.primary("Send the result", () -> offer(shown, thread))
              : new Button(t("Report to the peer"), _ -> offer(shown, thread)));
    }
    next.add(new Anchor(thread, t("Open the thread")));
    return Boxes.panel(
        from.isForeign() ? t("Work for a peer") : t("Work by a peer"),
        Texts.hint(
            from.isForeign()
                ? t(
                    "%s has sent this brief. No result goes back until a lead sends it.",
                    from.peer())
                : t(
                    "%s has returned this change. Its evidence verified, and counts for no check here.",
                    from.peer())),
        next);
  }

  private void offer(Shown shown, String thread) {
    ResultPreview preview = results.preview(caller, team, shown.task());
    Consumer<ResultOrder> send =
        order -> {
          results.send(caller, team, shown.task(), order);
          UI.getCurrent().navigate(thread);
        };
    CommitId commit = preview.commit();
    if (commit != null) {
      Confirmation dialog =
          Confirmation.ofText(
              t("Send the result to %s", preview.peer()),
              "Send",
              falseAlarm -> send.accept(new ResultOrder(commit.hex(), null, falseAlarm)),
              disclosed(preview));
      dialog.setWidth("48rem");
      dialog.open();
      return;
    }
    TextArea report =
        Fields.prose("Report", "The peer gets the task's state and this text, and nothing else.");
    Confirmation.ofText(
            t("Report to %s", preview.peer()),
            "Send",
            falseAlarm -> send.accept(new ResultOrder(null, report.getValue(), falseAlarm)),
            Texts.hint(Objects.toString(preview.obstacle())),
            report)
        .open();
  }

  private static Component disclosed(ResultPreview preview) {
    Members what =
        new Members()
            .with("Verdict", Texts.code(Objects.toString(preview.verdict())))
            .with("Data class", told(Texts.label(preview.dataClass())));
    if (preview.evidence().isEmpty()) {
      return Boxes.stack(
          what, Texts.hint("A WOUF peer gets this line alone, and fetches the commit with git."));
    }
    return Boxes.stack(
        what.with("Files, each whole", Texts.block(String.join("\n", preview.files()))),
        Texts.hint(
            "The evidence goes along. It has no texts, and people are in it by id alone. Besides ids, times and amounts, the peer can read this:"),
        Texts.span("strong", t("Of the task")),
        entries(preview, false),
        Texts.span("strong", t("Of the whole team")),
        entries(preview, true));
  }

  private static Component entries(ResultPreview preview, boolean authority) {
    return Texts.recorded(
        Texts.bullets(
            preview.evidence().stream()
                .filter(each -> each.authority() == authority)
                .map(Disclosure::line)
                .toList()));
  }
}
