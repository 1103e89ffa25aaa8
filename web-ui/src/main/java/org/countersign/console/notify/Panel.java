package org.countersign.console.notify;

import com.vaadin.flow.component.Component;

/** A part of the page that keeps itself up to date. */
interface Panel {
  Component draw();

  void update();
}
