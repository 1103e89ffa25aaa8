package org.countersign.console.threat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.ClientCallable;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.UUID;
import java.util.function.Consumer;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Tone;
import org.countersign.core.threat.BundlePart;

/**
 * Sends a file from the browser in parts, since a bundle is larger than a request may be, and says
 * how the import went.
 */
@JavaScript("context://scripts/upload.js")
public final class BundleUpload extends Div {
  private static final long serialVersionUID = 1L;

  private final Consumer<BundlePart> add;
  private final Consumer<UUID> finish;
  private final Button button = new Button(t("Import a bundle"));
  private final Live<String> said = new Live<>("stack", text -> Tone.PLAIN.notice(text));
  private final Problem problem = new Problem();
  private UUID upload = UUID.randomUUID();

  BundleUpload(Consumer<BundlePart> add, Consumer<UUID> finish) {
    this.add = add;
    this.finish = finish;
    Element input =
        new Element("input")
            .setAttribute("type", "file")
            .setAttribute("hidden", true)
            .setAttribute("aria-label", t("Import a bundle"));
    said.getElement().setAttribute("role", "status");
    getStyle().set("display", "contents");
    getElement().appendChild(input);
    add(said, problem);
    addAttachListener(_ ->
        getElement()
            .executeJs(
                "uploadInParts(this, $0, $1, $2)", input, button.getElement(), BundlePart.BYTES));
  }

  Button button() {
    return button;
  }

  void setAllowed(boolean allowed) {
    setVisible(allowed);
    button.setVisible(allowed);
  }

  @ClientCallable
  public boolean take(int position, String data) {
    upload = position == 0 ? UUID.randomUUID() : upload;
    return attempt(
        () -> add.accept(new BundlePart(upload, position, data)),
        t("Importing. A large bundle takes a minute."));
  }

  @ClientCallable
  public void finish(String fileName) {
    var _ = attempt(() -> finish.accept(upload), t("The bundle was imported."));
  }

  private boolean attempt(Runnable work, String done) {
    problem.attempt(work);
    said.show(problem.isVisible() ? null : done);
    return !problem.isVisible();
  }
}
