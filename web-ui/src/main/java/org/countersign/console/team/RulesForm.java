package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.console.page.Boxes;
import org.countersign.core.team.TeamDocument;

/** The rules that a team adds to the constitution. */
final class RulesForm extends Form {
  private static final long serialVersionUID = 1L;

  RulesForm(TeamDocument document) {
    super(document, List.of());
    add(
        Boxes.panel(
            t("The team's rules"),
            list(
                "rules",
                t("Rules"),
                t(
                    "One on each line. They rank below the constitution and above a brief. Any change needs approval."))));
  }
}
