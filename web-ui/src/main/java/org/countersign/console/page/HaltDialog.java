package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.dialog.Dialog;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.authority.Halts;
import org.countersign.app.team.TeamView;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.request.HaltView;

/** Raises a halt, and then says what it reached. */
final class HaltDialog {
  private HaltDialog() {}

  /** The page's own targets come first, and the first of them is chosen. */
  static void open(Halts halts, TeamView team, List<HaltTarget> ofPage, Runnable afterwards) {
    List<HaltTarget> targets = new ArrayList<>(ofPage);
    targets.add(HaltTarget.TEAM);
    team.repositories().forEach(name -> targets.add(new HaltTarget(Halt.Scope.REPOSITORY, name)));
    team.bots().forEach(bot -> targets.add(new HaltTarget(Halt.Scope.BOT, bot.name())));
    targets.add(new HaltTarget(Halt.Scope.ORGANISATION, null));
    Select<HaltTarget> target =
        Fields.choice(
            "What to halt", targets.stream().distinct().toList(), each -> each.label(team.name()));
    target.setHelperText(target.getValue().effect());
    target.addValueChangeListener(change -> target.setHelperText(change.getValue().effect()));
    TextArea reason = Fields.reason();
    reason.setAutofocus(true);
    Runnable raise =
        () -> {
          HaltTarget chosen = target.getValue();
          report(
              halts.raise(
                  SignedIn.caller(),
                  team.name(),
                  chosen.scope(),
                  chosen.name(),
                  reason.getValue()));
          afterwards.run();
        };
    new Confirmation(
            "Raise a halt",
            "Halt now",
            raise,
            Texts.prose(
                t(
                    "Runs are cut off and stopped at once. Nothing passes a halt until a person retracts it.")),
            target,
            reason)
        .destructive()
        .open();
  }

  /** What the halt did not reach must be read, so that it stays until it is dismissed. */
  private static void report(HaltView halt) {
    String stopped =
        halt.tasks().isEmpty()
            ? t("It stopped no further task of this team.")
            : t("It stopped %s.", String.join(", ", halt.tasks()));
    String title = t("Halt %s is open", halt.id());
    if (halt.tooLate().isEmpty() && halt.unreached().isEmpty()) {
      Notification.show(title + ". " + stopped);
      return;
    }
    Div body = Boxes.stack(Texts.prose(stopped));
    if (!halt.tooLate().isEmpty()) {
      body.add(
          Tone.WARNING.notice(
              t("It came too late for %s", String.join(", ", halt.tooLate())),
              Texts.prose(t("The merge was already authorised, and goes on."))));
    }
    if (!halt.unreached().isEmpty()) {
      body.add(
          Tone.BAD.notice(
              t("It was not recorded for %s", String.join(", ", halt.unreached())),
              Texts.prose(t("Their ledger cannot be read, which stops their work as well."))));
    }
    Dialog dialog = new Dialog();
    dialog.setHeaderTitle(title);
    dialog.setWidth("32rem");
    dialog.setCloseOnOutsideClick(false);
    dialog.add(body);
    dialog.getFooter().add(Boxes.primary("Done", dialog::close));
    dialog.open();
  }
}
