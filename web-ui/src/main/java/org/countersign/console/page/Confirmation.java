package org.countersign.console.page;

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
                  act.run();
                  close();
                }));
    Div body = Boxes.stack(content);
    body.add(problem);
    setHeaderTitle(title);
    setWidth("32rem");
    add(body);
    getFooter().add(new Button("Back", click -> close()), confirm);
  }

  public Confirmation destructive() {
    confirm.addThemeVariants(ButtonVariant.LUMO_ERROR);
    return this;
  }
}
