package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.NativeDetails;
import java.util.function.Supplier;

/** A part that opens on request. Its content is made, and sent to the browser, only then. */
public final class Fold extends NativeDetails {
  private static final long serialVersionUID = 1L;

  private final Supplier<Component> content;
  private boolean filled;

  public Fold(Component summary, Supplier<Component> content) {
    this.content = content;
    addClassName("fold");
    setSummary(summary);
    addToggleListener(toggle -> fill());
  }

  public void unfold() {
    setOpen(true);
    fill();
  }

  private void fill() {
    if (!filled) {
      filled = true;
      setContent(content.get());
    }
  }
}
