package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.Item;

/** Draws what a search has found, or what is linked. */
final class Hits {
  private Hits() {}

  static Div list(String team, List<Hit> hits, boolean passages) {
    Div list = Boxes.div("items");
    for (Hit hit : hits) {
      Anchor item =
          Links.item(
              address(team, hit),
              hit.title(),
              (hit.kind() == Item.Kind.PAGE ? Tone.GOOD : Tone.PLAIN).badge(label(hit.kind())),
              Texts.span("task-id", hit.id()),
              new Span(Texts.label(hit.dataClass())),
              Times.of(hit.at()));
      if (hit.peer() != null) {
        item.add(mark(hit.peer()));
      }
      if (passages && !hit.passage().isEmpty()) {
        Span passage = Texts.span("hint item-note", hit.passage());
        passage.getElement().setAttribute("translate", "no");
        item.add(passage);
      }
      list.add(item);
    }
    return list;
  }

  /** Goes with a peer's words, wherever they are shown. */
  static Span mark(String peer) {
    return Texts.span("item-note peer-mark", t("From the peer %s", peer));
  }

  static String label(Item.Kind kind) {
    return switch (kind) {
      case PAGE -> t("Knowledge");
      case DECISION -> t("Decision");
      case RECEIPT -> t("Receipt");
      case TASK -> t("Task");
    };
  }

  private static String address(String team, Hit hit) {
    return switch (hit.kind()) {
      case PAGE -> Links.page(team, hit.id());
      case DECISION -> Links.decision(team, hit.id());
      case RECEIPT, TASK -> Links.task(team, hit.id());
    };
  }
}
