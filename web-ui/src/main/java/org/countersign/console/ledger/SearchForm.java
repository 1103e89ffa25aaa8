package org.countersign.console.ledger;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.NativeLabel;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.dom.Element;
import com.vaadin.flow.router.QueryParameters;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.countersign.console.page.Boxes;

/** The boxes of a search, which lead to the address of its results. */
public final class SearchForm extends Section {
  private static final long serialVersionUID = 1L;

  private final Map<String, Element> boxes = new LinkedHashMap<>();
  private final String page;
  private final UnaryOperator<String> typed;

  public SearchForm(String page, UnaryOperator<String> typed) {
    this.page = page;
    this.typed = typed;
    addClassName("search");
    getElement().setAttribute("aria-label", t("Search"));
    add(Boxes.primary("Search", this::search));
  }

  public static String address(String page, Map<String, String> parts) {
    return page + (parts.isEmpty() ? "" : "?" + QueryParameters.simple(parts).getQueryString());
  }

  public SearchForm box(String name, String label, String type, String example) {
    Element box =
        new Element("input").setAttribute("type", type).setAttribute("placeholder", example);
    box.setProperty("value", typed.apply(name));
    return field(name, label, box);
  }

  /** {@code options} has each value with its label. */
  public SearchForm choice(String name, String label, Map<String, String> options) {
    Element box = new Element("select");
    options.forEach((value, text) ->
        box.appendChild(
            new Element("option")
                .setAttribute("value", value)
                .setAttribute("selected", value.equals(typed.apply(name)))
                .setText(text)));
    box.setProperty("value", typed.apply(name));
    return field(name, label, box);
  }

  public SearchForm days() {
    return box("from", t("From"), "date", "").box("to", t("To"), "date", "");
  }

  private SearchForm field(String name, String label, Element box) {
    box.addPropertyChangeListener("value", "change", _ -> {});
    // The value travels with the key, since a box tells of a change only afterwards.
    box.addEventListener("keydown", _ -> search())
        .setFilter("event.key === 'Enter'")
        .synchronizeProperty("value");
    NativeLabel field = new NativeLabel();
    field.addClassName(name);
    field.add(new Span(label));
    field.getElement().appendChild(box);
    addComponentAtIndex(boxes.size(), field);
    boxes.put(name, box);
    return this;
  }

  private void search() {
    Map<String, String> parts = new TreeMap<>();
    boxes.forEach((name, box) -> parts.put(name, box.getProperty("value", "").strip()));
    parts.values().removeIf(String::isEmpty);
    UI.getCurrent().navigate(page, QueryParameters.simple(parts));
  }
}
