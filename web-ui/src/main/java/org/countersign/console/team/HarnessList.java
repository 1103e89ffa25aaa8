package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;

/** Harnesses with their state. Only the operator can install one. */
public final class HarnessList extends Div {
  private static final long serialVersionUID = 1L;

  private final HarnessInstalls harnesses;
  private final Live<HarnessRow> rows;

  public HarnessList(HarnessInstalls harnesses, boolean operator, Runnable refresh) {
    this.harnesses = harnesses;
    Caller caller = SignedIn.caller();
    rows = new Live<>("rows", row -> row.show(harnesses, caller, refresh));
    rows.setEnabled(operator);
    addClassNames("stack", "tight");
    add(
        Texts.hint(
            operator
                ? t("Installed once for all teams, from npm, at a pinned version.")
                : t("The operator of the installation installs them, once for all teams.")),
        rows);
  }

  public void showAll(List<TeamView.Bot> bots) {
    rows.showAll(harnesses.list().stream().map(status -> new HarnessRow(status, bots)).toList());
  }

  /** Those that the bots run. False if they run none. */
  public boolean showUsed(List<TeamView.Bot> bots) {
    rows.showAll(
        harnesses.list().stream()
            .filter(status ->
                bots.stream().anyMatch(bot -> bot.harness().word().equals(status.entry().name())))
            .map(status -> new HarnessRow(status, bots))
            .toList());
    return rows.isVisible();
  }
}
