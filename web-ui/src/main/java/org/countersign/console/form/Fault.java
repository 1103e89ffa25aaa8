package org.countersign.console.form;

import com.vaadin.flow.component.html.Paragraph;

/** The error under a field that has no place of its own for one. */
final class Fault extends Paragraph {
  private static final long serialVersionUID = 1L;

  Fault() {
    addClassName("fault");
    getElement().setAttribute("role", "alert");
    setVisible(false);
  }

  void show(String message) {
    setText(message);
    setVisible(true);
  }
}
