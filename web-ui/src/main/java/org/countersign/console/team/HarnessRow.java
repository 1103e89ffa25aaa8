package org.countersign.console.team;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.progressbar.ProgressBar;
import java.util.List;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.people.Caller;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;

/** One harness in a team's settings, with the way to install it. */
record HarnessRow(HarnessInstalls.Status status, List<TeamView.Bot> bots) {
  Component show(HarnessInstalls harnesses, Caller caller, Runnable refresh) {
    HarnessCatalogue.Entry entry = status.entry();
    String name = entry.name();
    Div title =
        Boxes.div(
            "row spread",
            Boxes.row(Texts.span("strong", name), Texts.span("hint", entry.version())));
    Div row = Boxes.div("stack tight", title);
    if (status.installing()) {
      ProgressBar progress = new ProgressBar();
      progress.setIndeterminate(true);
      progress.getElement().setAttribute("aria-label", t("Installing %s", name));
      title.add(Tone.BUSY.badge(t("Installing")));
      row.add(
          progress, Texts.hint(t("This takes about a minute, and goes on if you leave the page.")));
    } else if (entry.installed()) {
      title.add(Tone.GOOD.badge(t("Installed")));
    } else {
      title.add(
          new Button(
              t("Install %s", name),
              click -> {
                harnesses.start(caller, name);
                refresh.run();
              }));
    }
    row.add(
        UntestedReleases.of(
            status,
            bots,
            version -> {
              harnesses.accept(caller, name, version);
              refresh.run();
            },
            version -> {
              harnesses.withdraw(caller, name, version);
              refresh.run();
            }));
    if (status.failure() != null) {
      row.add(Tone.BAD.notice(t("It was not installed"), Texts.prose(told(status.failure()))));
    }
    return row;
  }
}
