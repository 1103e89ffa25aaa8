package org.countersign.console.team;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.pack.OrganisationPacks;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.pack.PackHistory;

/** What the organisation adds to the pack of all its teams. */
@Dependent
@Route(value = OrganisationPackPage.ADDRESS, layout = Frame.class)
public final class OrganisationPackPage extends Page {
  static final String ADDRESS = "pack";
  private static final long serialVersionUID = 1L;
  private static final String EXAMPLE =
      """
      rules:
        - Name no customer in a commit message.
      roles:
        research: {read_only: true, text: Give the date of each source.}
      skills:
        money: {for: [worker, review], text: Amounts are whole cents.}\
      """;

  private final TeamDesk desk;
  private final OrganisationPacks packs;
  private int seen;

  @Inject
  OrganisationPackPage(TeamDesk desk, OrganisationPacks packs) {
    this.desk = desk;
    this.packs = packs;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    boolean admin = desk.rights().has(OrganisationRole.ADMIN);
    TextArea text =
        Fields.code(
            t("Rules, roles and skills"),
            t(
                "As YAML. Fewer tools hold at once. All else needs a second admin, if there is one."));
    text.setPlaceholder(EXAMPLE);
    text.setMinRows(8);
    text.setReadOnly(!admin);
    Runnable load =
        () -> {
          OrganisationPack pack = packs.get(caller);
          text.setValue(pack.text());
          seen = pack.history().versions().getFirst().number();
        };
    load.run();
    Problem problem = new Problem();
    Div buttons =
        Boxes.row(
            Boxes.primary(
                t("Show the difference"),
                () -> problem.attempt(() -> review(caller, text.getValue(), load))));
    buttons.setVisible(admin);
    Live<OrganisationPack.Waiting> waiting =
        new Live<>("stack tight", change -> notice(caller, change, admin, load));
    Live<PackHistory> versions =
        new Live<>(
            "stack",
            history ->
                PackParts.history(history, (from, to) -> packs.difference(caller, from, to)));
    addClassName("narrow");
    add(
        Boxes.heading(
            t("The organisation's pack"),
            t(
                "The bots of every team are told this. It ranks below the constitution, and no team can give a role back a tool that is taken here.")),
        waiting,
        Boxes.div("panel stack", text, problem, buttons),
        versions);
    keepUp(() -> {
      OrganisationPack pack = packs.get(caller);
      waiting.showAll(pack.waiting());
      versions.show(pack.history());
    });
    return t("The organisation's pack");
  }

  private void review(Caller caller, String text, Runnable load) {
    OrganisationPack.Outcome outcome =
        packs.set(caller, new OrganisationPack.Order(text, seen, true));
    new Confirmation(
            t("The organisation's pack"),
            outcome.waiting() == null ? t("Save") : t("Ask for approval"),
            () -> {
              packs.set(caller, new OrganisationPack.Order(text, seen, false));
              load.run();
              refreshAll();
            },
            PackParts.difference(outcome.difference()))
        .open();
  }

  private Component notice(
      Caller caller, OrganisationPack.Waiting change, boolean admin, Runnable load) {
    Problem problem = new Problem();
    Div buttons = Boxes.row();
    if (change.mayApprove()) {
      buttons.add(
          Boxes.primary(
              t("Approve"),
              () ->
                  problem.attempt(() -> {
                    packs.approve(caller, change.digest());
                    load.run();
                    refreshAll();
                  })));
    }
    String by = change.by();
    if (admin && by != null) {
      buttons.add(
          new Button(
              t("Decline"),
              _ ->
                  problem.attempt(() -> {
                    packs.decline(caller, change.digest());
                    refreshAll();
                  })));
    }
    return Tone.WARNING.notice(
        t("A change of the pack waits for approval"),
        by == null
            ? new Paragraph(t("This release would give a role more tools."))
            : new Paragraph(around("%s has asked for it.", Texts.name(by))),
        PackParts.difference(change.difference()),
        problem,
        buttons);
  }
}
