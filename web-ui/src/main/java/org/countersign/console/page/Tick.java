package org.countersign.console.page;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeLabel;
import com.vaadin.flow.dom.Element;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A box to tick, with what that means. */
public final class Tick extends Div {
  private static final long serialVersionUID = 1L;

  private final Element box = new Element("input");

  public Tick(String label, String meaning, boolean ticked) {
    box.setAttribute("type", "checkbox");
    box.setProperty("checked", ticked);
    box.addPropertyChangeListener("checked", "change", _ -> {});
    NativeLabel field = new NativeLabel();
    field.getElement().appendChild(box);
    field.add(Texts.span("strong", label));
    addClassName("tick");
    add(field, Texts.hint(meaning));
  }

  public boolean isTicked() {
    return box.getProperty("checked", false);
  }

  /** The keys whose boxes are ticked. */
  public static <T> Set<T> ticked(Map<T, Tick> ticks) {
    return ticks.entrySet().stream()
        .filter(each -> each.getValue().isTicked())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }
}
