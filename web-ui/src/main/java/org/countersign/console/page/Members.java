package org.countersign.console.page;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.DescriptionList;

/** Names and their values, in two columns. */
public final class Members extends DescriptionList {
  private static final long serialVersionUID = 1L;

  public Members() {
    addClassName("members");
  }

  public Members with(String name, String value) {
    return with(name, Texts.prose(value));
  }

  public Members with(String name, Component value) {
    add(new Term(told(name)), new Description(value));
    return this;
  }
}
