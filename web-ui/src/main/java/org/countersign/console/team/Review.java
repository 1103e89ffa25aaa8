package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.notification.Notification;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Proposal;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;
import org.countersign.core.team.Misfit;

/** Shows what a change would do, and saves exactly what it has shown. */
final class Review {
  private final TeamDesk desk;
  private final String team;
  private final Supplier<Proposal> propose;
  private final Function<List<String>, Optional<String>> labels;
  private final Map<String, String> secrets;
  private final Div body = Boxes.stack();
  private Proposal shown;
  private String replaced = "";

  /** {@code secrets} are values to store with it, by name. */
  Review(
      TeamDesk desk,
      String team,
      Supplier<Proposal> propose,
      Function<List<String>, Optional<String>> labels,
      Map<String, String> secrets) {
    this.desk = desk;
    this.team = team;
    this.propose = propose;
    this.labels = labels;
    this.secrets = secrets;
    shown = propose.get();
  }

  /** It takes the place of this request. */
  Review replacing(String request) {
    replaced = request;
    return this;
  }

  void open(Runnable afterSave) {
    if (secrets.isEmpty() && !shown.effect().changed() && shown.differences().isEmpty()) {
      Notification.show(t("Nothing has changed."));
      return;
    }
    draw();
    Confirmation dialog =
        new Confirmation(
            t("Review the change"),
            t("Save"),
            () -> {
              save();
              afterSave.run();
            },
            body);
    dialog.setWidth("42rem");
    dialog.open();
  }

  private void draw() {
    body.removeAll();
    body.add(Changes.of(shown, labels, secrets.keySet()));
    if (shown.effect().changed()) {
      for (RequestView request : desk.waiting(team, Terms.Kind.POLICY)) {
        if (request.id().equals(replaced)) {
          continue;
        }
        body.add(
            Tone.WARNING.notice(
                t("Another change waits for approval"),
                Texts.prose(
                    t(
                        "That is the request %s. Whichever of the two takes effect second has to be brought up to date first.",
                        request.id()))));
      }
    }
  }

  private void save() {
    Caller caller = SignedIn.caller();
    boolean applied;
    try {
      applied = desk.forms.save(caller, shown).waitingRequest() == null;
    } catch (Refusal refusal) {
      if (refusal.code().equals("changed-meanwhile")) {
        proposeAgain();
      }
      throw refusal;
    }
    try {
      for (Map.Entry<String, String> secret : secrets.entrySet()) {
        applied &= desk.secrets.set(caller, team, secret.getKey(), secret.getValue()).applied();
      }
      Notification.show(applied ? t("Saved.") : t("Sent for approval."));
    } catch (RuntimeException failure) {
      // The file is saved, and must not be saved a second time.
      Notification.show(
          t("The secret was not stored. Set it under Secrets. %s", Failures.explain(failure)),
          15_000,
          Notification.Position.MIDDLE);
    }
  }

  private void proposeAgain() {
    try {
      shown = propose.get();
    } catch (Misfit misfit) {
      throw Attempts.elsewhere(misfit);
    }
    draw();
  }
}
