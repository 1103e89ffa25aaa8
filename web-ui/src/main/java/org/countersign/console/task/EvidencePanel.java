package org.countersign.console.task;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Paragraph;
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
    String delivered =
        switch (delivery.mode()) {
          case MERGE -> "Merged into ";
          case BRANCH -> "Pushed to the branch ";
        };
    return Boxes.panel(
        "Evidence",
        new Paragraph(
            new Text(delivered),
            Texts.code(delivery.branch()),
            new Text(" as "),
            Texts.code(delivery.commit().shortId()),
            new Text(".")),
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
