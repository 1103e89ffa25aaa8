package org.countersign.console.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.HexFormat;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Statements;

/** Takes the approver's own SSH signature. Their key stays on their computer. */
public final class Signing extends Div {
  private static final long serialVersionUID = 1L;

  private final Live<String> steps = new Live<>("steps", Signing::steps);
  private final TextArea signature =
      Fields.code("Signature", "From -----BEGIN SSH SIGNATURE----- to the end of the file.");

  public Signing() {
    signature.setMaxRows(4);
    addClassNames("stack", "tight", "divided");
    add(Texts.span("strong", t("The team demands your own SSH signature")), steps, signature);
  }

  public void show(String statement) {
    steps.show(statement);
  }

  public String signature() {
    return signature.getValue();
  }

  private static Component steps(String statement) {
    // Named after its content, so that the command cannot sign an earlier download.
    String file =
        "approval-%s.txt"
            .formatted(HexFormat.of().formatHex(Sha256.of(statement.getBytes(UTF_8)), 0, 4));
    return Boxes.div(
        "stack tight",
        Texts.prose(t("1. Read the statement, and save it.")),
        Boxes.div("statement", Texts.block(statement)),
        Boxes.row(Links.download("Download the statement", file, () -> statement)),
        Texts.prose(t("2. Sign it where you saved it. Your key must be on the roster.")),
        Boxes.copyable(
            "the signing command",
            "ssh-keygen -Y sign -n %s -f ~/.ssh/id_ed25519 %s"
                .formatted(Statements.NAMESPACE, file)),
        Texts.prose(t("3. Paste the content of %s.sig.", file)));
  }
}
