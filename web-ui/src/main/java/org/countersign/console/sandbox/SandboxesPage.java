package org.countersign.console.sandbox;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.sandbox.TeamSandboxes;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.SandboxesView;
import org.countersign.core.sandbox.StorageView;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.text.Sizes;

/** What each bot is given, the ceilings over that, and what bots have kept. */
@Dependent
@Route(value = "teams/:team/sandboxes", layout = Frame.class)
public final class SandboxesPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final TeamSandboxes sandboxes;
  private final OrganisationCeilings ceilings;
  private final People people;

  @Inject
  SandboxesPage(
      Teams teams, TeamSandboxes sandboxes, OrganisationCeilings ceilings, People people) {
    this.teams = teams;
    this.sandboxes = sandboxes;
    this.ceilings = ceilings;
    this.people = people;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    Live<SandboxesView.Bot> bots = new Live<>("rows", SandboxesPage::bot);
    Live<Ceiling> organisation = new Live<>("", SandboxesPage::ceiling);
    Live<Ceiling> own = new Live<>("", SandboxesPage::ceiling);
    Live<StorageView> kept = new Live<>("rows", storage -> storage(caller, team, storage));
    Paragraph nothingKept =
        Texts.hint(
            "Nothing is kept. A bot keeps files only if its sandbox has storage in the team file.");
    Div change = Boxes.row();
    if (people.me(caller).has(OrganisationRole.ADMIN)) {
      change.add(
          new Button(
              t("Set the organisation's ceiling"),
              _ -> CeilingDialog.open(ceilings, this::refresh)));
    }
    add(
        Boxes.heading(
            "Sandboxes",
            "What each bot is given. A task may add approved hosts, and may narrow the rest."),
        Boxes.panel("Bots", bots),
        Boxes.panel("Kept storage", kept, nothingKept),
        Boxes.panel(
            "The team's ceiling",
            own,
            Boxes.row(new Anchor(Links.settings(team), t("Change it in the team file")))),
        Boxes.panel("The organisation's ceiling", organisation, change));
    keepFresh(() -> {
      SandboxesView view = sandboxes.get(caller, team);
      bots.showAll(view.bots());
      organisation.show(view.organisation());
      own.show(view.team());
      List<StorageView> storage = sandboxes.storage(caller, team).storage();
      kept.showAll(storage);
      nothingKept.setVisible(storage.isEmpty());
    });
    return "Sandboxes · " + team;
  }

  private static Component bot(SandboxesView.Bot bot) {
    Div row = Boxes.div("stack tight", Texts.span("strong", bot.name()));
    Confinement sandbox = bot.sandbox();
    if (sandbox == null) {
      row.add(
          Tone.BAD.notice(
              "It would not be started", Texts.prose(told(String.valueOf(bot.refusal())))));
      return row;
    }
    Members members = new Members();
    sandbox.describe().forEach((name, value) -> members.with(Texts.sentence(name), told(value)));
    row.add(members);
    if (!sandbox.withheld().isEmpty()) {
      row.add(
          Tone.WARNING.notice(
              "It gets less than the team file asks for",
              Texts.bullets(sandbox.withheld().stream().map(Words::told).toList())));
    }
    return row;
  }

  private static Component ceiling(Ceiling ceiling) {
    if (ceiling.equals(Ceiling.NONE)) {
      return Texts.hint("There is none.");
    }
    Members members = new Members();
    CeilingFile.entries(ceiling)
        .forEach((key, entries) ->
            members.with(
                CeilingDialog.label(key),
                entries.isEmpty() ? t("none") : String.join(", ", entries)));
    return members;
  }

  private Component storage(Caller caller, String team, StorageView storage) {
    String subject = "%s (%s)".formatted(storage.name(), told(storage.belonging()));
    Runnable clear =
        () -> {
          sandboxes.clear(
              caller,
              team,
              new StorageView.Choice(storage.name(), storage.repository(), storage.task()));
          refresh();
        };
    return Boxes.div(
        "row spread",
        Boxes.row(
            Texts.span("strong", storage.name()),
            Boxes.div(
                "facts",
                Texts.span("", told(storage.belonging())),
                new Span(Sizes.rounded(storage.bytes())),
                Times.of(storage.keptAt()))),
        Boxes.action(
            "Clear",
            subject,
            () ->
                new Confirmation(
                        "Clear kept storage",
                        "Delete the files",
                        clear,
                        Texts.prose(
                            t(
                                "The files of %s are deleted for good. The next run starts with an empty folder.",
                                subject)))
                    .destructive()
                    .open()));
  }
}
