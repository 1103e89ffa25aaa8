package org.countersign.console.records;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.records.Retentions;
import org.countersign.app.records.Sweeps;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.records.Retention;
import org.countersign.core.records.Retention.Kind;
import org.countersign.core.records.Retention.Period;
import org.countersign.core.records.Retention.Wish;

/** For how long each kind is kept. Admins change it, and auditors read it. */
@Dependent
@Route(value = Links.RETENTION, layout = Frame.class)
public final class RetentionPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Retentions retentions;
  private final Sweeps sweeps;
  private final People people;

  @Inject
  RetentionPage(Retentions retentions, Sweeps sweeps, People people) {
    this.retentions = retentions;
    this.sweeps = sweeps;
    this.people = people;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    boolean admin = people.me(caller).has(OrganisationRole.ADMIN);
    Live<Period> periods = new Live<>("rows", period -> row(caller, period, admin));
    Live<String> held =
        new Live<>(
            "stack",
            team ->
                Tone.WARNING.notice(
                    t("Nothing of %s is removed while it has an open halt.", Texts.line(team))));
    Problem problem = new Problem();
    Button sweep =
        new Button(t("Remove what is due now"), _ -> problem.attempt(() -> sweeps.request(caller)));
    keepUp(() -> {
      Retention now = retentions.get(caller);
      periods.showAll(now.periods());
      held.showAll(now.held());
      sweep.setVisible(admin && now.periods().stream().anyMatch(period -> period.due() > 0));
    });
    add(
        Boxes.heading(
            t("Retention"),
            t(
                "What is older than its period is removed within the hour. Ledger entries and evidence stay.")),
        held,
        Boxes.panel(t("Periods"), periods, Boxes.row(sweep), problem));
    return t("Retention");
  }

  private Component row(Caller caller, Period period, boolean admin) {
    Integer days = period.days();
    Div state =
        Boxes.row(
            Texts.span("strong", label(period.kind())),
            days == null
                ? Tone.PLAIN.badge(t("For ever"))
                : Tone.GOOD.badge(Words.count(days, "%s day", "%s days")));
    if (period.due() > 0) {
      state.add(Tone.WARNING.badge(t("Due to go: %s", period.due())));
    }
    Div top = Boxes.div("row spread", state);
    if (admin) {
      top.add(Boxes.action(t("Change"), label(period.kind()), () -> change(caller, period)));
    }
    return new Div(top, Texts.hint(meaning(period.kind())));
  }

  private void change(Caller caller, Period period) {
    Kind kind = period.kind();
    TextField days =
        Fields.line(
            t("Days"),
            Objects.toString(period.days(), ""),
            t(
                "From %s to %s. Leave it empty to keep them for ever.",
                kind.fewestDays(), Retention.MOST_DAYS));
    days.setAutofocus(true);
    new Confirmation(
            label(kind),
            t("Save the period"),
            () -> save(caller, wish(kind, days.getValue())),
            days)
        .open();
  }

  private void save(Caller caller, Wish wish) {
    long due = retentions.preview(caller, List.of(wish)).of(wish.kind()).due();
    Runnable set =
        () -> {
          retentions.set(caller, List.of(wish), due > 0);
          refresh();
        };
    if (due == 0) {
      set.run();
      return;
    }
    new Confirmation(
            t("Remove the older ones for good?"),
            t("Save and remove"),
            set,
            Boxes.row(
                Texts.span("strong", label(wish.kind())),
                Tone.WARNING.badge(t("Due to go: %s", due))),
            Texts.prose(t("This cannot be undone.")))
        .destructive()
        .open();
  }

  private static Wish wish(Kind kind, String typed) {
    return typed.isBlank() ? new Wish(kind, null) : Wish.parse(kind, typed);
  }

  private static String label(Kind kind) {
    return switch (kind) {
      case LOGS -> t("Logs and transcripts");
      case PROMPTS -> t("Prompts");
      case CONVERSATIONS -> t("Conversations");
      case ATTACHMENTS -> t("Attachments");
      case GATEWAY -> t("Hosts of runs");
      case ENVELOPES -> t("Envelopes");
      case READS -> t("Read record");
    };
  }

  private static String meaning(Kind kind) {
    return switch (kind) {
      case LOGS -> t("All that a bot or a gate printed, counted from the end of its run.");
      case PROMPTS -> t("The prompt and arguments with which each run was started.");
      case ATTACHMENTS ->
          t(
              "The files that were attached to a brief, counted from the task's last change. The task cannot be run again without them.");
      case CONVERSATIONS ->
          t(
                  "What a worker remembers between rounds of a task. Without it, the next round starts afresh.")
              + " "
              + t("Also the chats with the lead.");
      case GATEWAY -> t("The hosts that a run asked the gateway for, and the answers.");
      case ENVELOPES ->
          t(
              "The content of what went to or came from peers, counted from when it was declined or expired.");
      case READS -> t("Who read or exported what.");
    };
  }
}
