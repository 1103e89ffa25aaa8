package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.danger.Danger;
import org.countersign.core.danger.Touch;

/** Every dangerous change that a request asks about. */
public final class DangerList {
  /** A longer list is one block of text, which a browser shows at once. */
  private static final int MOST_ROWS = 100;

  private DangerList() {}

  public static Component of(List<Danger> dangers) {
    if (dangers.isEmpty()) {
      return Texts.hint("The list has been erased.");
    }
    Div list = Boxes.div("dangers");
    if (dangers.size() > MOST_ROWS) {
      list.add(
          Texts.recorded(
              Texts.block(String.join("\n", dangers.stream().map(Danger::line).toList()))));
    } else {
      dangers.forEach(danger -> list.add(row(danger)));
    }
    return list;
  }

  private static Component row(Danger danger) {
    Touch touch = danger.touch();
    Div what = Boxes.div("what", Texts.code(touch.names()));
    touch.modes().ifPresent(modes -> what.add(Texts.span("hint", t("mode %s", modes))));
    if (touch.throughLink()) {
      what.add(Texts.span("hint", t("through a link")));
    }
    // The way says as much of the other two causes.
    Stream.of(Danger.Cause.DEPENDENCIES, Danger.Cause.PROTECTED)
        .filter(danger.causes()::contains)
        .forEach(cause -> what.add(Tone.WARNING.badge(Texts.label(cause))));
    return new Div(Texts.span("way", Texts.label(touch.way())), what);
  }
}
