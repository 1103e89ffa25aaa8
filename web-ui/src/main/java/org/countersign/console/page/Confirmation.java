package org.countersign.console.page;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.dialog.Dialog;
import com.vaadin.flow.component.html.Div;

/** Asks before an act. If the act is refused, the dialog stays open and says why. */
public final class Confirmation extends Dialog {
  private static final long serialVersionUID = 1L;

  private final Button confirm;

  public Confirmation(String title, String label, Runnable act, Component... content) {
    Problem problem = new Problem();
    confirm =
        Boxes.primary(
            label,
            () ->
                problem.attempt(() -> {
                  // The second half of a double click arrives when the act is done.
                  if (isOpened()) {
                    act.run();
                    close();
                  }
                }));
    Div body = Boxes.div("stack dialog-body", content);
    body.add(problem);
    setHeaderTitle(told(title));
    setWidth("34rem");
    setCloseOnOutsideClick(false);
    add(body);
    getFooter().add(new Button(t("Back"), click -> close()), confirm);
  }

  public Confirmation destructive() {
    confirm.addThemeVariants(ButtonVariant.LUMO_ERROR);
    return this;
  }
}
