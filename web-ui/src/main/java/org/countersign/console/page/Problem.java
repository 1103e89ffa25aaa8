package org.countersign.console.page;

import com.vaadin.flow.component.html.Div;

/** Shows why something was not done, next to where it was asked for. */
public final class Problem extends Div {
  private static final long serialVersionUID = 1L;

  public Problem() {
    addClassNames("notice", "bad", "prose");
    getElement().setAttribute("role", "alert");
    setVisible(false);
  }

  /** Does the work. If that fails, the reason stays here until the next attempt. */
  public void attempt(Runnable work) {
    try {
      work.run();
      setVisible(false);
    } catch (RuntimeException failure) {
      String reason = Failures.explain(failure);
      if (!reason.equals(getText())) {
        setText(reason);
      }
      if (!isVisible()) {
        setVisible(true);
        // In a long dialog it would be out of sight.
        getElement()
            .executeJs("this.closest('vaadin-dialog') && this.scrollIntoView({block: 'nearest'})");
      }
    }
  }
}
