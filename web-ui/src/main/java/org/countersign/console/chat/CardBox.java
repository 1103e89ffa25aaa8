package org.countersign.console.chat;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.core.chat.Card;
import org.jspecify.annotations.Nullable;

/** What all cards have: a kind, an id that links to its page, a title, and a state. */
final class CardBox extends Section {
  private static final long serialVersionUID = 1L;

  private final Live<String> title =
      new Live<>("card-title", text -> Texts.span("clamp", text.replaceAll("\\s+", " ")));

  CardBox(Card card, String kind, String address, @Nullable Span badge, Component... content) {
    Anchor id = new Anchor(address, String.join(", ", card.ids()));
    id.addClassName("task-id");
    Div head = Boxes.div("row", Texts.span("kind", kind), id);
    if (badge != null) {
      head.add(badge);
    }
    addClassNames("chat-card", "stack", "tight");
    setClassName("open", card.open());
    getElement().setAttribute("aria-label", kind + " " + card.id());
    add(head, title);
    add(content);
    show(card);
  }

  void show(Card card) {
    title.show(card.title().isEmpty() ? null : card.title());
    setClassName("open", card.open());
  }
}
