package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.imports.TeamExports;
import org.countersign.app.imports.TeamImports;
import org.countersign.app.people.Caller;
import org.countersign.console.imports.ImportPanel;
import org.countersign.console.imports.ImportParts;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.Json;
import org.countersign.core.imports.ImportView;

/** Moves in from another tool, and shows what earlier imports have kept. */
@Dependent
@Route(value = "teams/:team/settings/import", layout = Frame.class)
public final class ImportPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final TeamImports imports;
  private final TeamExports exports;

  @Inject
  ImportPage(TeamDesk desk, TeamImports imports, TeamExports exports) {
    super(desk, Tab.IMPORT);
    this.imports = imports;
    this.exports = exports;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    String of = team;
    if (mayChange) {
      add(
          new ImportPanel(
              desk.teams.get(caller, of),
              order -> imports.run(caller, of, order),
              this::refreshAll));
    }
    Live<ImportView.Line> made =
        new Live<>(
            "stack tight",
            line -> ImportParts.made(line, of, () -> imports.get(caller, of, line.id())));
    Paragraph none = Texts.hint("Nothing has been imported.");
    add(
        Boxes.panel(t("Earlier imports"), none, made),
        Boxes.panel(
            t("Export for another installation"),
            Texts.hint(
                "It holds no key and no secret. Data means pages, drafts, the schedule, open halts, and tasks and decisions as history."),
            Boxes.row(
                Links.download(
                    t("Download the settings"),
                    of + ".json",
                    () -> Json.write(exports.of(caller, of, false))),
                Links.download(
                    t("Download with data"),
                    of + ".json",
                    () -> Json.write(exports.of(caller, of, true))))));
    return () -> {
      List<ImportView.Line> lines = imports.list(caller, of).imports();
      none.setVisible(lines.isEmpty());
      made.showAll(lines);
    };
  }
}
