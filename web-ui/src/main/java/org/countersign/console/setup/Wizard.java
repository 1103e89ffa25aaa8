package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.notification.Notification;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.app.team.Edit;
import org.countersign.app.team.Proposal;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamForms;
import org.countersign.console.form.Form;
import org.countersign.console.form.Switch;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.team.Attempts;
import org.countersign.console.team.BotForm;
import org.countersign.console.team.ProviderForm;
import org.countersign.console.team.RepositoryForm;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamDocument;

/** The steps up to a new team. All stay on the page, so that going back loses nothing. */
final class Wizard extends Div {
  private static final long serialVersionUID = 1L;

  private static final int PROVIDER = 1;
  private static final int BOTS = 2;
  private static final int SUMMARY = 3;

  private final TeamForms forms;
  private final SecretChanges secrets;
  private final Caller caller = SignedIn.caller();
  private final NameForm name = new NameForm();
  private final RepositoryForm repository = new RepositoryForm(TeamDocument.empty(), "", List.of());
  private final ProviderForm provider = new ProviderForm(TeamDocument.empty(), "", List.of());
  private final Switch noProvider =
      new Switch(
          t("No provider"),
          t("The bots are commands of your own, which call no model."),
          this::followProvider);
  private final BotForm worker = bot(Role.WORKER, "coder");
  private final BotForm reviewer = bot(Role.REVIEW, "checker");
  private final Div summary = new Div();
  private final Steps steps = new Steps(0);
  private final Attempts attempts = new Attempts();
  private final Button back = new Button(t("Back"));
  private final Button next = new Button();
  private final List<Div> pages;
  private int step;
  private boolean botsSeen;
  private boolean created;

  Wizard(TeamForms forms, Connections connections, SecretChanges secrets) {
    this.forms = forms;
    this.secrets = secrets;
    provider.requireStrongModel();
    repository.testWith(connections, () -> fileOf(List.of(name)), this::attempt);
    provider.testWith(connections, () -> fileOf(List.of(name, repository)), this::attempt);
    pages =
        List.of(
            Boxes.stack(Boxes.panel(t("Team and repository"), name, repository)),
            Boxes.stack(
                Boxes.panel(
                    t("Provider and key"),
                    Texts.hint(
                        t(
                            "Where the bots' model runs. Their calls go through this server, which adds the key.")),
                    provider,
                    noProvider)),
            Boxes.stack(
                Boxes.panel(t("The bot that does the work"), worker),
                Boxes.panel(t("The bot that reviews it"), reviewer)),
            Boxes.stack(Boxes.panel(t("Summary"), summary)));
    back.addClickListener(click -> attempt(() -> show(Math.max(0, step - 1))));
    next.addThemeVariants(ButtonVariant.LUMO_PRIMARY);
    next.addClickListener(click -> attempt(this::advance));
    addClassName("stack");
    add(steps);
    pages.forEach(this::add);
    add(attempts, Boxes.div("row actions", back, next));
    show(0);
  }

  boolean holdsWork() {
    return !created && !(name.edits().isEmpty() && repository.name().isEmpty());
  }

  private static BotForm bot(Role role, String name) {
    return new BotForm(TeamDocument.empty(), "", List.of()).as(role, name);
  }

  private void followProvider() {
    provider.setVisible(!noProvider.isOn());
  }

  private List<Form> formsOf(int page) {
    return switch (page) {
      case 0 -> List.of(name, repository);
      case PROVIDER -> noProvider.isOn() ? List.of() : List.of(provider);
      case BOTS -> List.of(worker, reviewer);
      default -> List.of();
    };
  }

  private List<Form> formsSoFar() {
    return IntStream.rangeClosed(0, step).boxed().flatMap(at -> formsOf(at).stream()).toList();
  }

  private static List<Edit> editsOf(List<Form> parts) {
    return parts.stream().flatMap(form -> form.edits().stream()).toList();
  }

  private static TeamDocument fileOf(List<Form> parts) {
    return TeamForms.edited(TeamDocument.empty(), editsOf(parts));
  }

  private Map<String, String> typedSecrets() {
    Map<String, String> typed = new LinkedHashMap<>();
    formsSoFar().forEach(form -> typed.putAll(form.secrets()));
    return typed;
  }

  /** A fault of an earlier step, such as a name that was taken meanwhile, leads back to it. */
  private void attempt(Runnable work) {
    attempts.attempt(
        List.of(),
        () -> {
          try {
            work.run();
          } catch (Misfit misfit) {
            for (int at = step; at >= 0; at--) {
              if (formsOf(at).reversed().stream().anyMatch(form -> form.blame(misfit))) {
                turnTo(at);
                return;
              }
            }
            throw misfit;
          }
        });
  }

  private void advance() {
    // Each form marks its own gaps, and the first keeps the focus.
    if (created
        || formsOf(step).reversed().stream().map(Form::isComplete).toList().contains(false)) {
      return;
    }
    Proposal proposal = forms.proposeNew(caller, editsOf(formsSoFar()));
    switch (step) {
      case PROVIDER -> {
        for (BotForm bot : List.of(worker, reviewer)) {
          bot.offer(proposal.after().providers(), !botsSeen);
        }
        botsSeen = true;
      }
      case BOTS -> {
        summary.removeAll();
        summary.add(Summary.of(proposal, typedSecrets().keySet()));
      }
      case SUMMARY -> {
        create(proposal);
        return;
      }
      default -> {}
    }
    show(step + 1);
  }

  private void create(Proposal proposal) {
    String team = forms.save(caller, proposal).team();
    created = true;
    try {
      typedSecrets().forEach((secret, value) -> secrets.set(caller, team, secret, value));
    } catch (RuntimeException failure) {
      // The team is there, and the next page asks for the secrets that it lacks.
      Notification.show(Failures.explain(failure));
    }
    UI.getCurrent().navigate(Links.firstTask(team));
  }

  private void show(int page) {
    boolean moved = page != step;
    turnTo(page);
    if (moved) {
      pages
          .get(page)
          .getElement()
          .executeJs(
              "window.scrollTo(0, 0); const h = this.querySelector('h2'); h.tabIndex = -1; h.focus({preventScroll: true})");
    }
  }

  private void turnTo(int page) {
    step = page;
    steps.show(page);
    IntStream.range(0, pages.size()).forEach(at -> pages.get(at).setVisible(at == page));
    back.setVisible(page > 0);
    next.setText(page == SUMMARY ? t("Create the team") : t("Continue"));
  }
}
