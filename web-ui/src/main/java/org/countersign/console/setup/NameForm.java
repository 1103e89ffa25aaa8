package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;

import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.core.team.TeamDocument;

/** A new team's name. */
final class NameForm extends Form {
  private static final long serialVersionUID = 1L;

  NameForm() {
    super(TeamDocument.empty(), List.of());
    add(
        pair(
            line(
                    TeamDocument.NAME,
                    t("Team name"),
                    t("Lower-case letters, digits and hyphens. It cannot be changed later."))
                .required()
                .example("payments")));
  }
}
