package org.countersign.console.threat;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.threat.Imports;
import org.countersign.app.threat.Refreshes;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.app.threat.ThreatViews;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatView;

/** Where the threat feeds stand. Anybody reads it, and admins change it. */
@Dependent
@Route(value = Links.THREATS, layout = Frame.class)
public final class ThreatsPage extends Page {
  private static final long serialVersionUID = 1L;

  private final ThreatViews views;
  private final ThreatChanges changes;
  private final Refreshes refreshes;
  private final Imports imports;
  private final People people;

  @Inject
  ThreatsPage(
      ThreatViews views,
      ThreatChanges changes,
      Refreshes refreshes,
      Imports imports,
      People people) {
    this.views = views;
    this.changes = changes;
    this.refreshes = refreshes;
    this.imports = imports;
    this.people = people;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    boolean admin = people.me(caller).has(OrganisationRole.ADMIN);
    SettingsPanels settings =
        new SettingsPanels(
            admin,
            change -> {
              changes.apply(caller, change);
              refresh();
            });
    Live<ThreatView.TurnedOff> turnedOff = new Live<>("stack", ThreatsPage::turnedOff);
    Live<String> blocked =
        new Live<>(
            "stack",
            why ->
                Tone.BAD.notice(
                    t("Tasks that add dependencies are blocked"), Texts.prose(told(why))));
    Live<ThreatView.FeedLine> feeds = new Live<>("rows", FeedRow::of);
    Problem problem = new Problem();
    Button refresh =
        new Button(
            t("Fetch now"),
            _ ->
                problem.attempt(() -> {
                  refreshes.request(caller);
                  refresh();
                }));
    BundleUpload upload =
        new BundleUpload(part -> imports.add(caller, part), id -> imports.finish(caller, id));
    Component panel =
        Boxes.panel(t("Feeds"), Boxes.row(refresh, upload.button()), upload, problem, feeds);
    keepFresh(() -> {
      ThreatView view = views.of(caller);
      ThreatSettings.Mode mode = view.settings().mode();
      turnedOff.show(view.turnedOff());
      blocked.show(view.problem());
      feeds.showAll(view.feeds());
      panel.setVisible(mode != ThreatSettings.Mode.OFF);
      refresh.setVisible(admin && mode == ThreatSettings.Mode.FETCH);
      upload.setAllowed(admin && mode == ThreatSettings.Mode.BUNDLES);
      settings.show(view.settings());
    });
    add(
        Boxes.heading(
            t("Threat feeds"),
            t(
                "New dependencies are checked against known vulnerabilities and malware. A snapshot of a feed counts for 24 hours.")),
        turnedOff,
        blocked,
        settings.mode(),
        settings.keys(),
        panel,
        settings.sources());
    return t("Threat feeds");
  }

  /** Also shown on the overview. */
  public static Div turnedOff(ThreatView.TurnedOff off) {
    return Tone.WARNING.notice(
        t("Threat intelligence was turned off"),
        Boxes.div("facts", Texts.span("who", off.by()), Times.of(off.at())),
        Texts.prose(t("New dependencies are not checked.")));
  }
}
