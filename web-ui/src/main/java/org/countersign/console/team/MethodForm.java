package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.console.form.TableInput;
import org.countersign.console.page.Boxes;
import org.countersign.core.team.TeamDocument;

/** The classes and flows that a team adds to the pack's. */
final class MethodForm extends Form {
  private static final long serialVersionUID = 1L;

  MethodForm(TeamDocument document) {
    super(document, List.of());
    TableInput classes =
        table(
            "classes",
            t("The team's classes"),
            t(
                "Each needs a name and a flow. Left empty, a worker does it on the strong tier, with one review. Write yes under Security to let it change sensitive paths."),
            t("Add a class"),
            TableInput.Shape.MAPPINGS,
            new TableInput.Column("name", t("Name")),
            new TableInput.Column("flow", t("Flow")),
            new TableInput.Column("description", t("Description")),
            new TableInput.Column("role", t("Role")),
            new TableInput.Column("tier", t("Tier")),
            new TableInput.Column("effort", t("Effort")),
            new TableInput.Column("reviews", t("Reviews")),
            new TableInput.Column("security", t("Security")));
    classes.addClassName("own-classes");
    add(
        Boxes.panel(
            t("The team's own"),
            classes,
            yaml(
                    "flows",
                    t("The team's flows"),
                    t(
                        "As YAML, each under its name. Start from one above. A flow is refused if it could publish without gate, review and approval."))
                .example(
                    "careful:\n  loops: {gate: 1, rework: 2}\n  steps:\n    work: {kind: agent, next: {done: gate}}\n    …")));
  }
}
