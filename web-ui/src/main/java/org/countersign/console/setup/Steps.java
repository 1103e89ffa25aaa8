package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.OrderedList;
import com.vaadin.flow.component.html.Span;
import java.util.List;

/** Where one is on the way to a first task. */
final class Steps extends OrderedList {
  private static final long serialVersionUID = 1L;

  static final int FIRST_TASK = 4;

  Steps(int current) {
    addClassName("steps-bar");
    getElement().setAttribute("aria-label", t("Steps"));
    show(current);
  }

  void show(int current) {
    removeAll();
    List<String> names =
        List.of(t("Repository"), t("Provider"), t("Bots"), t("Summary"), t("First task"));
    for (int at = 0; at < names.size(); at++) {
      ListItem step = new ListItem(new Span(names.get(at)));
      step.setClassName("passed", at < current);
      if (at == current) {
        step.getElement().setAttribute("aria-current", "step");
      }
      add(step);
    }
  }
}
