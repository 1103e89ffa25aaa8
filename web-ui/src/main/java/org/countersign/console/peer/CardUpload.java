package org.countersign.console.peer;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.ClientCallable;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.Base64;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Problem;
import org.countersign.core.Refusal;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/** A button that reads a card from a file, however that was saved. */
@JavaScript("context://scripts/upload.js")
public final class CardUpload extends Div {
  private static final long serialVersionUID = 1L;

  /** UTF-32 takes four bytes for a character. */
  private static final int MOST_BYTES = 4 * PeerCard.LONGEST;

  private final Consumer<String> read;
  private final Problem problem = new Problem();
  private byte[] content = {};

  CardUpload(Consumer<String> read) {
    this.read = read;
    Button button = new Button(t("Choose a file"));
    Element input =
        new Element("input")
            .setAttribute("type", "file")
            .setAttribute("hidden", true)
            .setAttribute("aria-label", t("Choose a file"));
    addClassNames("stack", "tight");
    getElement().appendChild(input);
    add(Boxes.row(button), problem);
    addAttachListener(_ ->
        getElement()
            .executeJs("uploadInParts(this, $0, $1, $2)", input, button.getElement(), MOST_BYTES));
  }

  @ClientCallable
  public boolean take(int position, String data) {
    problem.attempt(() -> {
      if (position > 0) {
        throw Refusal.tooLarge(
            "file-too-large", "This is too long to be a card.", "Check that it is the right file.");
      }
      content = Base64.getDecoder().decode(data);
    });
    return !problem.isVisible();
  }

  @ClientCallable
  public void finish(String fileName) {
    problem.attempt(() -> read.accept(TextFile.decode(content, Printable.clip(fileName, 200))));
  }
}
