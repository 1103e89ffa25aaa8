package org.countersign.console.form;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeLabel;
import com.vaadin.flow.dom.Element;
import org.countersign.console.page.Texts;

/** A box to tick that tells of each change. */
public final class Switch extends Div {
  private static final long serialVersionUID = 1L;

  private final Element box = new Element("input").setAttribute("type", "checkbox");

  public Switch(String label, String help, Runnable changed) {
    box.addPropertyChangeListener(
        "checked",
        "change",
        change -> {
          if (change.isUserOriginated()) {
            changed.run();
          }
        });
    NativeLabel field = new NativeLabel();
    field.getElement().appendChild(box);
    field.add(Texts.span("strong", label));
    addClassName("tick");
    add(field, Texts.hint(help));
  }

  public boolean isOn() {
    return box.getProperty("checked", false);
  }

  void turn(boolean on) {
    box.setProperty("checked", on);
  }

  void focus() {
    box.callJsFunction("focus");
  }

  void lock() {
    box.setEnabled(false);
  }
}
