package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Nav;
import org.countersign.core.Named;

/**
 * The pages that share the navigation's item Operations. The first lies at {@link
 * Links#OPERATIONS}, and each other below it by its word, such as {@code operations/red-team}.
 */
public enum OperationsTab implements Named {
  DOCTOR,
  INTEGRITY,
  RED_TEAM,
  BACKUPS,
  MONITORING;

  public String address() {
    return this == DOCTOR ? Links.OPERATIONS : Links.OPERATIONS + "/" + word();
  }

  /** All tabs, with this one marked. */
  public Nav bar() {
    Nav bar = new Nav();
    bar.addClassName("settings-tabs");
    bar.setAriaLabel(t("Operations"));
    for (OperationsTab tab : values()) {
      Anchor link = new Anchor(tab.address(), Texts.label(tab));
      if (tab == this) {
        link.getElement().setAttribute("aria-current", "page");
      }
      bar.add(link);
    }
    return bar;
  }
}
