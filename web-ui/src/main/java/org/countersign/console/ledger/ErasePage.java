package org.countersign.console.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Key;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.net.URLEncoder;
import java.util.Objects;
import org.countersign.app.authority.Clearances;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Effect;
import org.countersign.core.browse.Erasure;
import org.countersign.core.request.ClearanceForm;

/** Says what an erasure takes away, asks for its clearance, and carries it out. */
@Dependent
@Route(value = "teams/:team/ledger/erase", layout = Frame.class)
public final class ErasePage extends Page {
  private static final long serialVersionUID = 1L;

  private final Erasures erasures;
  private final Clearances clearances;
  private final Teams teams;

  @Inject
  ErasePage(Erasures erasures, Clearances clearances, Teams teams) {
    this.erasures = erasures;
    this.clearances = clearances;
    this.teams = teams;
    addClassName("narrow");
  }

  public static Anchor link(String team, String target, String label) {
    Anchor link = Links.button(address(team, target), Texts.line(label));
    link.addClassName("quiet");
    return link;
  }

  private static String address(String team, String target) {
    return Links.ledger(team)
        + "/erase"
        + (target.isBlank() ? "" : "?target=" + URLEncoder.encode(target, UTF_8));
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    String target =
        event.getLocation().getQueryParameters().getSingleParameter("target").orElse("");
    Problem problem = new Problem();
    Div plan = Boxes.stack();
    add(
        Boxes.heading(
            "Erase",
            "Texts and names can go for good, and every proof still holds. It needs a clearance."),
        targetForm(team, target),
        problem,
        plan);
    if (!target.isBlank()) {
      problem.attempt(() -> draw(plan, caller, team, target));
    }
    return t("Erase");
  }

  private static Component targetForm(String team, String target) {
    TextField field = new TextField();
    field.setAriaLabel(t("What to erase"));
    field.setPlaceholder(t("%s, %s or %s", "entry/17", "task/T-3", "person/NAME"));
    field.setValue(target);
    field.setValueChangeMode(ValueChangeMode.EAGER);
    Runnable show = () -> UI.getCurrent().navigate(address(team, field.getValue()));
    field.addKeyPressListener(Key.ENTER, press -> show.run());
    return Boxes.div(
        "field-and-button", field, new Button(t("Show what goes"), click -> show.run()));
  }

  private void draw(Div plan, Caller caller, String team, String target) {
    Erasure erasure = erasures.preview(caller, team, target);
    Runnable again = () -> draw(plan, caller, team, target);
    plan.removeAll();
    plan.add(
        Boxes.panel("What goes", Texts.bullets(erasure.goes().stream().map(Words::told).toList())),
        Boxes.panel(
            "What stays", Texts.bullets(erasure.stays().stream().map(Words::told).toList())),
        next(caller, team, erasure, again));
  }

  private Component next(Caller caller, String team, Erasure erasure, Runnable again) {
    Erasure.Problem problem = erasure.problem();
    if (problem == null) {
      return Tone.GOOD.notice(
          t("The clearance %s allows it", erasure.clearance()),
          Boxes.row(Boxes.primary("Erase", () -> confirm(caller, team, erasure.target()))));
    }
    if (problem.code().equals(Erasure.CLEARANCE_NEEDED)) {
      return Tone.WARNING.notice(
          "It needs a clearance",
          Texts.prose(told(problem.reason())),
          Boxes.row(Boxes.primary("Request a clearance", () -> ask(caller, team, erasure, again))));
    }
    Div notice =
        Tone.WARNING.notice("It cannot be erased yet", Texts.prose(told(problem.reason())));
    String clearance = erasure.clearance();
    if (clearance != null) {
      notice.add(
          Texts.hint("Come back to this page once it is in force."),
          Boxes.row(Links.button(Links.request(team, clearance), "Open the request")));
    }
    return notice;
  }

  private void ask(Caller caller, String team, Erasure erasure, Runnable again) {
    TextArea reason = new TextArea(t("Reason"));
    reason.setValueChangeMode(ValueChangeMode.EAGER);
    reason.setHelperText(t("It goes on the ledger, so do not repeat what is to be erased."));
    Runnable request =
        () -> {
          clearances.request(
              caller,
              team,
              new ClearanceForm(
                  null,
                  Effect.ERASE,
                  erasure.target(),
                  erasure.digest(),
                  "7d",
                  reason.getValue(),
                  null));
          again.run();
        };
    new Confirmation(
            t("Clearance to erase %s", erasure.target()), "Send the request", request, reason)
        .open();
  }

  private void confirm(Caller caller, String team, String target) {
    Runnable erase =
        () -> {
          Long entry = erasures.erase(caller, team, target).entry();
          UI.getCurrent().navigate(Links.entry(team, Objects.requireNonNull(entry)));
        };
    new Confirmation(
            t("Erase %s?", target),
            "Erase for good",
            erase,
            Texts.prose(t("This cannot be undone.")))
        .destructive()
        .open();
  }
}
