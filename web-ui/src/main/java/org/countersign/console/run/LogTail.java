package org.countersign.console.run;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Pre;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;

/** The end of a run's log. What falls off its start leaves the browser too. */
final class LogTail extends Div {
  static final int KEPT_CHARACTERS = 60_000;

  private static final long serialVersionUID = 1L;
  private static final int KEPT_PIECES = 1000;

  /** Build tools colour their output, which would be unreadable with the codes spelled out. */
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]{0,40}m");

  private final Deque<Text> pieces = new ArrayDeque<>();
  private final Pre text = new Pre();
  private final Paragraph cut;
  private int length;

  /** The note says where to find what is no longer shown. */
  LogTail(String wholeLog) {
    cut = Texts.hint(t("Only the end is shown.") + " " + told(wholeLog));
    text.getElement().setAttribute("data-empty", t("No output."));
    cut.setVisible(false);
    Div window = Boxes.div("log", text);
    window
        .getElement()
        .setAttribute("tabindex", "0")
        .setAttribute("role", "group")
        .setAttribute("aria-label", t("Log"));
    add(cut, window);
  }

  void append(String output) {
    String piece = Texts.lines(COLOUR.matcher(output).replaceAll("").replace("\r\n", "\n"));
    if (piece.length() > KEPT_CHARACTERS) {
      piece = piece.substring(piece.length() - KEPT_CHARACTERS);
      cut.setVisible(true);
    }
    Text node = new Text(piece);
    pieces.add(node);
    text.add(node);
    length += piece.length();
    while (length > KEPT_CHARACTERS || pieces.size() > KEPT_PIECES) {
      dropFromStart();
      cut.setVisible(true);
    }
  }

  private void dropFromStart() {
    Text oldest = pieces.getFirst();
    int excess = length - KEPT_CHARACTERS;
    if (excess > 0 && excess < oldest.getText().length()) {
      oldest.setText(oldest.getText().substring(excess));
      length -= excess;
    } else {
      text.remove(pieces.removeFirst());
      length -= oldest.getText().length();
    }
  }
}
