package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;

/** What would stop a team's next task. It is hidden while nothing would. */
public final class Needs extends Div {
  private static final long serialVersionUID = 1L;

  private record Unset(String team, String secret) {}

  private final Live<Unset> secrets =
      new Live<>(
          "stack tight",
          unset ->
              Tone.WARNING.notice(
                  t("The secret %s is not set", unset.secret()),
                  new Anchor(Tab.SECRETS.address(unset.team()), t("Set the team's secrets"))));
  private final Live<String> others =
      new Live<>("stack tight", warning -> Tone.WARNING.notice(Texts.withoutCommands(warning)));

  public Needs() {
    addClassNames("stack", "tight");
    add(secrets, others);
  }

  public void show(TeamView team, List<String> warnings) {
    secrets.showAll(
        team.secrets().stream()
            .filter(secret -> !secret.set())
            .map(secret -> new Unset(team.name(), secret.name()))
            .toList());
    others.showAll(warnings);
    setVisible(secrets.isVisible() || others.isVisible());
  }
}
