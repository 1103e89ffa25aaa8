package org.countersign.console.overview;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.function.Function;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Words;

/** A titled list that says so when it is empty. */
final class Listing<T> extends Section {
  private static final long serialVersionUID = 1L;

  private final Span total = Texts.span("total", "");
  private final Live<T> items;
  private final Paragraph empty;

  Listing(String title, String whenEmpty, Function<T, Component> draw) {
    items = new Live<>("items", draw);
    empty = Texts.hint(whenEmpty);
    addClassNames("panel", "stack");
    getElement().setAttribute("aria-label", title);
    add(Boxes.row(new H2(title), total), items, empty);
  }

  /** {@code all} also counts those that are left out, and is not shown if it is 0. */
  void show(List<T> shown, int all) {
    items.showAll(shown);
    empty.setVisible(shown.isEmpty());
    total.setText(Words.number(all));
    total.setVisible(all > 0);
  }
}
