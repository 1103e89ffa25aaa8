package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.imports.EarlierLedgers;
import org.countersign.app.imports.ExportImports;
import org.countersign.app.imports.ExportParts;
import org.countersign.app.imports.TeamExports;
import org.countersign.app.imports.TeamImports;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.console.chat.DraftCard;
import org.countersign.console.imports.ImportPanel;
import org.countersign.console.imports.ImportParts;
import org.countersign.console.ledger.Downloads;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.imports.ImportView;
import org.countersign.core.lead.DraftView;
import org.countersign.core.text.Printable;

/** Moves in from another tool, and shows what earlier imports have kept. */
@Dependent
@Route(value = "teams/:team/settings/import", layout = Frame.class)
public final class ImportPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final TeamImports imports;
  private final TeamExports exports;
  private final Drafts drafts;
  private final ExportImports arrivals;
  private final ExportParts parts;
  private final EarlierLedgers ledgers;

  @Inject
  ImportPage(
      TeamDesk desk,
      TeamImports imports,
      TeamExports exports,
      Drafts drafts,
      ExportImports arrivals,
      ExportParts parts,
      EarlierLedgers ledgers) {
    super(desk, Tab.IMPORT);
    this.ledgers = ledgers;
    this.parts = parts;
    this.arrivals = arrivals;
    this.imports = imports;
    this.exports = exports;
    this.drafts = drafts;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    String of = team;
    if (mayChange) {
      add(
          new ImportPanel(
              desk.teams.get(caller, of),
              (into, order) -> arrivals.run(caller, into, order),
              part -> parts.add(caller, part),
              this::refreshAll));
    }
    Live<ImportView.Line> made =
        new Live<>(
            "stack tight",
            line -> ImportParts.made(line, of, () -> imports.get(caller, of, line.id())));
    Live<DraftView> open = new Live<>("stack tight", draft -> draft(caller, draft));
    Component waiting = Boxes.panel(t("Open drafts"), open);
    add(waiting);
    Live<EarlierLedger.All> earlier =
        new Live<>("stack", all -> ledgers(caller, of, all.ledgers()));
    Paragraph none = Texts.hint("Nothing has been imported.");
    add(
        Boxes.panel(t("Earlier imports"), none, made),
        earlier,
        Boxes.panel(
            t("Export for another installation"),
            Texts.hint(
                "It holds no key and no secret. Data means the roster, peers, goals, pages, drafts, the schedule, open halts, files, the ledger, and tasks and decisions as history."),
            Boxes.row(
                Downloads.link(
                    t("Download the settings"), of + ".json", () -> exports.of(caller, of, false)),
                Downloads.link(
                    t("Download with data"), of + ".json", () -> exports.of(caller, of, true)))));
    return () -> {
      List<ImportView.Line> lines = imports.list(caller, of).imports();
      none.setVisible(lines.isEmpty());
      made.showAll(lines);
      EarlierLedger.All all = ledgers.list(caller, of);
      earlier.show(all.ledgers().isEmpty() ? null : all);
      // The lead's own are cards in its chat, and those of issues have their tab.
      List<DraftView> briefs =
          drafts.list(caller, of, false).stream()
              .filter(draft -> draft.bot() == null && draft.issue() == null)
              .toList();
      waiting.setVisible(!briefs.isEmpty());
      open.showAll(briefs);
    };
  }

  private Component ledgers(Caller caller, String of, List<EarlierLedger> all) {
    Section panel =
        Boxes.panel(
            t("Ledgers from other installations"),
            Texts.hint(
                t(
                    "Each was whole under the key that came with it. Compare that key with the old installation's. It permits nothing here.")));
    for (int at = 0; at < all.size(); at++) {
      int number = at + 1;
      panel.add(
          Boxes.copyable(t("the key"), all.get(at).key()),
          Boxes.row(
              Downloads.link(
                  t("Download its %s entries", String.valueOf(all.get(at).size())),
                  "%s-earlier-%d.jsonl".formatted(of, number),
                  () -> ledgers.export(caller, of, number))));
    }
    return panel;
  }

  private Component draft(Caller caller, DraftView draft) {
    return new Fold(
        Texts.name(draft.id() + " · " + Printable.clip(draft.objective(), 120)),
        () -> Boxes.div("padded", new DraftCard(caller, drafts, draft, this::refreshAll)));
  }
}
