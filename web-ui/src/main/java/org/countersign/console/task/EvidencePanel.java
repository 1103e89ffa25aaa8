package org.countersign.console.task;

import static org.countersign.console.page.Words.around;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import java.util.function.Supplier;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.core.task.Delivery;

/** What was delivered, and the two files that prove it without a server. */
final class EvidencePanel {
  private EvidencePanel() {}

  static Component of(
      TaskDesk desk, Delivery delivery, Supplier<String> evidence, Supplier<String> key) {
    String evidenceFile = desk.team() + "-" + desk.id() + ".evidence.json";
    String keyFile = desk.team() + ".key";
    Component branch = Texts.code(delivery.branch());
    Component commit = Texts.code(delivery.commit().shortId());
    Span delivered =
        switch (delivery.mode()) {
          case MERGE -> around("Merged into %s as %s.", branch, commit);
          case BRANCH -> around("Pushed to the branch %s as %s.", branch, commit);
        };
    return Boxes.panel(
        "Evidence",
        new Paragraph(delivered),
        Boxes.div(
            "stack tight",
            Links.download("Download evidence", evidenceFile, evidence),
            Links.download("Download the team's key", keyFile, () -> key.get().strip() + "\n")),
        Boxes.div(
            "stack tight divided",
            Texts.hint("With both files, anyone can check it offline:"),
            Boxes.copyable(
                "the verify command", "countersign verify " + evidenceFile + " --key " + keyFile)));
  }
}
