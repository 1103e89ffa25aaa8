package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Effect;
import org.countersign.core.request.ClearanceForm;

/** Asks for a clearance. */
public final class ClearanceDialog {
  private static final String EXPIRY = "1 day";

  private ClearanceDialog() {}

  /** For the merge of this commit, even if the task's head has moved on by then. */
  public static void open(
      String task, String repository, CommitId commit, Consumer<ClearanceForm> send) {
    Grounds grounds = new Grounds(EXPIRY, false);
    grounds.startAtReason();
    open(
        () -> send.accept(form(Effect.MERGE, task, commit.hex(), grounds)),
        new Members()
            .with(t("Act"), t("Merge %s into %s", task, repository))
            .with(t("Commit"), Texts.code(commit.hex())),
        grounds);
  }

  static void open(Consumer<ClearanceForm> send) {
    Select<Effect> act = Fields.choice("Act", List.of(Effect.values()), Texts::label);
    act.setValue(Effect.DEPLOY);
    TextField target = Fields.line("Target", "", "A name, such as prod/eu.");
    TextField digest =
        Fields.line(
            "Digest", "", "Of the exact content: a full commit id, a SHA-256 or a SHA-512.");
    Grounds grounds = new Grounds(EXPIRY, false);
    open(
        () -> send.accept(form(act.getValue(), target.getValue(), digest.getValue(), grounds)),
        Boxes.div("pair", act, target),
        digest,
        grounds);
  }

  private static void open(Runnable send, Component... content) {
    new Confirmation("Request a clearance", "Send the request", send, content).open();
  }

  private static ClearanceForm form(Effect act, String target, String digest, Grounds grounds) {
    return new ClearanceForm(
        null, act, target, digest, grounds.expires(), grounds.reason(), grounds.ticket());
  }
}
