package org.countersign.console.backup;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import org.countersign.app.backup.Backups;
import org.countersign.app.backup.KeyRotations;
import org.countersign.app.backup.Restores;
import org.countersign.app.people.Caller;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.OperationsTab;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.backup.MasterKeys;
import org.countersign.core.backup.Restored;
import org.countersign.core.text.Sizes;

/** The backups and the master keys, for the operator. */
@Dependent
@Route(value = Links.OPERATIONS + "/backups", layout = Frame.class)
public final class BackupsPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Backups backups;
  private final Restores restores;
  private final KeyRotations rotations;
  private final Teams teams;

  @Inject
  BackupsPage(Backups backups, Restores restores, KeyRotations rotations, Teams teams) {
    this.backups = backups;
    this.restores = restores;
    this.rotations = rotations;
    this.teams = teams;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Problem problem = new Problem();
    Live<BackupChecks> checked = new Live<>("stack", BackupsPage::checked);
    Live<Restored> restore = new Live<>("stack", last -> restore(caller, last));
    Live<BackupList> settings = new Live<>("stack", BackupsPage::settings);
    Live<BackupList.Kept> rows =
        new Live<>(
            "rows",
            kept ->
                row(
                    kept,
                    () ->
                        problem.attempt(
                            () -> checked.show(backups.verify(caller, kept.backup().id())))));
    Button create =
        Boxes.primary(t("Back up now"), () -> act(problem, () -> backups.begin(caller)));
    Button mirror =
        new Button(t("Copy to the mirrors"), _ -> act(problem, () -> backups.mirror(caller)));
    Button prune =
        new Button(t("Remove the older ones"), _ -> problem.attempt(() -> prune(caller)));
    Paragraph none = Texts.hint(t("There is no backup yet."));
    Div running = Tone.PLAIN.notice(t("A backup is being made."));
    keepFresh(() -> {
      BackupList now = backups.list(caller);
      restore.show(now.restore());
      settings.show(now);
      rows.showAll(now.backups());
      none.setVisible(now.backups().isEmpty());
      running.setVisible(now.running());
      create.setEnabled(now.folder() != null && !now.running());
      mirror.setVisible(!now.mirrors().isEmpty() && !now.backups().isEmpty());
      prune.setVisible(now.backups().size() > now.keep());
    });
    add(
        OperationsTab.BACKUPS.bar(),
        Boxes.div(
            "row spread",
            Boxes.heading(
                t("Backups"),
                t(
                    "Each holds all organisations, their keys and the server's settings, encrypted. Work goes on while one is made.")),
            create),
        restore,
        Boxes.panel(
            t("Kept backups"), running, problem, checked, none, rows, Boxes.row(mirror, prune)),
        Boxes.panel(t("Settings"), settings),
        masterKeys(caller));
    return t("Backups");
  }

  private void act(Problem problem, Runnable act) {
    problem.attempt(act);
    refresh();
  }

  private static Component row(BackupList.Kept kept, Runnable verify) {
    Backup backup = kept.backup();
    Div facts =
        Boxes.row(
            Times.of(backup.madeAt()),
            Texts.code(backup.id()),
            Tone.PLAIN.badge(
                switch (backup.cause()) {
                  case MANUAL -> t("By hand");
                  case SCHEDULE -> t("On schedule");
                  case MIGRATION -> t("Before an upgrade");
                }),
            Texts.code(Sizes.rounded(backup.bytes())));
    if (!kept.unmirrored().isEmpty()) {
      facts.add(Tone.WARNING.badge(t("Not in each mirror")));
    }
    return Boxes.div("row spread", facts, Boxes.action(t("Check the copies"), backup.id(), verify));
  }

  private static Component checked(BackupChecks checks) {
    if (checks.valid()) {
      return Tone.GOOD.notice(
          t("Each copy of %s matches its digest.", checks.copies().getFirst().id()));
    }
    Div notice = Tone.BAD.notice(t("A copy is missing or damaged."));
    checks.copies().stream()
        .filter(copy -> copy.problem() != null)
        .forEach(copy -> notice.add(new Div(Texts.code(copy.file()))));
    return notice;
  }

  private static Component settings(BackupList list) {
    if (list.folder() == null) {
      return Tone.WARNING.notice(
          t("This installation has no place for backups."),
          Texts.hint(
              "Set backups.claim and backups.recipients in the chart's values, or back up the database and the keys by other means."));
    }
    Members members = new Members().with(t("Folder"), Texts.code(list.folder()));
    list.mirrors().forEach(mirror -> members.with(t("Mirror"), Texts.code(mirror)));
    if (list.schedule() == null || list.next() == null) {
      members.with(t("Schedule"), t("None"));
    } else {
      members
          .with(t("Schedule"), Texts.code(list.schedule()))
          .with(t("Next backup"), Times.of(list.next()));
    }
    members.with(t("Backups to keep"), Words.number(list.keep()));
    Div all =
        Boxes.stack(
            members,
            Texts.hint(
                t(
                    "These come from backup.conf in the server's home. To restore, use the command line on the server.")));
    if (list.keyFile() != null) {
      all.add(
          Tone.WARNING.notice(
              t(
                  "Only this key opens the backups. Keep a copy off this machine, and apart from them."),
              Texts.code(list.keyFile())));
    }
    if (list.failure() != null) {
      all.addComponentAsFirst(
          Tone.BAD.notice(t("The last backup failed."), Texts.hint(list.failure())));
    }
    return all;
  }

  private void prune(Caller caller) {
    Div ids = Boxes.stack();
    backups.prune(caller, null, true).forEach(backup -> ids.add(Texts.code(backup.id())));
    new Confirmation(
            t("Remove the older ones for good?"),
            t("Remove"),
            () -> backups.prune(caller, null, false),
            ids,
            Texts.prose(t("This cannot be undone.")))
        .destructive()
        .open();
  }

  private Component restore(Caller caller, Restored last) {
    Div gaps = Boxes.div("rows");
    for (Restored.Gap gap : last.gaps()) {
      gaps.add(
          Boxes.div(
              "row spread",
              Boxes.row(
                  Texts.name(gap.organisation() + " / " + gap.team()),
                  new Span(
                      gap.known() > gap.entries()
                          ? t("Ledger entries lost: at least %s", gap.known() - gap.entries())
                          : t("No later checkpoint is known, so nothing tells how much is lost."))),
              gap.halted() ? Tone.BAD.badge(t("Halted")) : Tone.GOOD.badge(t("Retracted"))));
    }
    Section panel =
        Boxes.panel(
            t("Last restore"),
            new Members()
                .with(t("Restored"), Times.of(last.restoredAt()))
                .with(t("Backup"), Texts.code(last.backup())),
            gaps);
    if (last.clearance() == null) {
      panel.add(
          Tone.WARNING.notice(
              t("Its halts stay until it has had a clearance."),
              Texts.hint(
                  t(
                      "Request one for the act restore, with this target and digest. Once that is approved, accept the restore.")),
              Boxes.copyable(t("Target"), Backup.target(last.backup())),
              Boxes.copyable(t("Digest"), last.sha256())),
          Boxes.row(Boxes.primary(t("Accept the restore"), () -> accept(caller))));
    }
    return panel;
  }

  private void accept(Caller caller) {
    List<String> names = teams.list(caller).stream().map(TeamView::name).toList();
    Select<String> team = Fields.choice(t("Team that holds the clearance"), names, name -> name);
    names.stream().findFirst().ifPresent(team::setValue);
    new Confirmation(
            t("Accept the restore"),
            t("Accept"),
            () -> restores.accept(caller, Objects.requireNonNullElse(team.getValue(), "")),
            team)
        .open();
  }

  private Component masterKeys(Caller caller) {
    Live<MasterKeys.MasterKey> keys =
        new Live<>(
            "rows",
            key ->
                Boxes.div(
                    "row spread",
                    Texts.code(key.purpose() + "/" + key.id()),
                    key.current()
                        ? Tone.GOOD.badge(t("Current"))
                        : key.neededBy().isEmpty()
                            ? Tone.PLAIN.badge(t("Retired"))
                            : Tone.WARNING.badge(t("Retired, and still needed"))));
    keys.showAll(rotations.list(caller).keys());
    Button rotate =
        new Button(
            t("Rotate the master keys"),
            _ ->
                new Confirmation(
                        t("Rotate the master keys"),
                        t("Rotate"),
                        () -> keys.showAll(rotations.rotate(caller).keys()),
                        Texts.prose(
                            t(
                                "The stored secrets and the teams' keys are wrapped anew. Their values do not change, and no key is deleted.")))
                    .open());
    return Boxes.panel(
        t("Master keys"),
        Texts.hint(t("They wrap all secrets in the database.")),
        keys,
        Boxes.row(rotate));
  }
}
