package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.console.page.Boxes;
import org.countersign.core.team.TeamDocument;

/** What a team adds to the pack's roles and skills. */
final class PackForm extends Form {
  private static final long serialVersionUID = 1L;

  PackForm(TeamDocument document) {
    super(document, List.of());
    add(
        Boxes.panel(
            t("The team's roles and skills"),
            yaml(
                    "pack.roles",
                    t("Additions to roles"),
                    t(
                        "As YAML, each under the role's name, with any of text, read_only and tools. Fewer tools hold at once, and all else needs approval."))
                .example(
                    "review:\n  text: Check that each migration can be rolled back.\n  tools: []"),
            yaml(
                    "pack.skills",
                    t("Skills"),
                    t(
                        "As YAML, each under its name, with its text and the roles that it is for. With the name of one of the pack's, it adds to that."))
                .example("money:\n  for: [worker, review]\n  text: Amounts are whole cents.")));
  }
}
