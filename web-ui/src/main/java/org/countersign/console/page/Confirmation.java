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
    this(title, label, content, _ -> act.run());
  }

  /** For an act that sends a text, which the scanner may refuse. */
  public static Confirmation ofText(
      String title, String label, FalseAlarm.Sending act, Component... content) {
    return new Confirmation(title, label, content, act);
  }

  private Confirmation(String title, String label, Component[] content, FalseAlarm.Sending act) {
    Problem problem = new Problem();
    FalseAlarm falseAlarm =
        new FalseAlarm(
            reason -> {
              // The second half of a double click arrives when the act is done.
              if (isOpened()) {
                act.send(reason);
                close();
              }
            },
            problem);
    confirm = Boxes.primary(label, () -> problem.attempt(falseAlarm::send));
    Div body = Boxes.div("stack dialog-body", content);
    body.add(problem, falseAlarm);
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
