package org.countersign.console.ledger;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Input;
import com.vaadin.flow.component.html.NativeLabel;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.QueryParameters;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;

/** The boxes of a search, which lead to the address of its results. */
final class SearchForm extends Section {
  private static final long serialVersionUID = 1L;

  private final Map<String, Input> boxes = new LinkedHashMap<>();

  SearchForm(String team, UnaryOperator<String> typed) {
    addClassName("search");
    getElement().setAttribute("aria-label", t("Search"));
    box("words", t("Words"), "search", t("In texts and data"));
    box("kind", t("Kind"), "text", "halt, approved");
    box("actor", t("Actor"), "text", t("Person or bot"));
    box("chain", t("Task or chain"), "text", "T-1, authority");
    box("from", t("From"), "date", "");
    box("to", t("To"), "date", "");
    Runnable search =
        () -> {
          Map<String, String> parts = new TreeMap<>();
          boxes.forEach((name, box) -> parts.put(name, box.getValue().strip()));
          parts.values().removeIf(String::isEmpty);
          UI.getCurrent().navigate(Links.ledger(team), QueryParameters.simple(parts));
        };
    boxes.forEach((name, box) -> {
      box.setValue(typed.apply(name));
      // The value travels with the key, since a box tells of a change only afterwards.
      box.getElement()
          .addEventListener("keydown", _ -> search.run())
          .setFilter("event.key === 'Enter'")
          .synchronizeProperty("value");
    });
    add(Boxes.primary("Search", search));
  }

  static String address(String team, Map<String, String> parts) {
    return Links.ledger(team)
        + (parts.isEmpty() ? "" : "?" + QueryParameters.simple(parts).getQueryString());
  }

  private void box(String name, String label, String type, String example) {
    Input box = new Input();
    box.setType(type);
    box.setPlaceholder(example);
    boxes.put(name, box);
    NativeLabel field = new NativeLabel();
    field.addClassName(name);
    field.add(new Span(label), box);
    add(field);
  }
}
