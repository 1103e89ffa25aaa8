package org.countersign.console.page;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeLabel;
import com.vaadin.flow.dom.Element;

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
}
