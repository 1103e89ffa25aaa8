package org.countersign.console.page;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.clipboard.Clipboard;
import com.vaadin.flow.component.html.Code;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.notification.Notification;

/** The layout's building blocks. Their looks are in {@code styles/page.css}. */
public final class Boxes {
  private Boxes() {}

  public static Div div(String style, Component... content) {
    Div div = new Div(content);
    div.setClassName(style);
    return div;
  }

  /** Side by side, wrapping when there is no room. */
  public static Div row(Component... content) {
    return div("row", content);
  }

  public static Div stack(Component... content) {
    return div("stack", content);
  }

  /** A titled part of a page. */
  public static Section panel(String title, Component... content) {
    Section panel = new Section(new H2(told(title)));
    panel.addClassNames("panel", "stack");
    panel.getElement().setAttribute("aria-label", told(title));
    panel.add(content);
    return panel;
  }

  public static Div heading(String title, String explanation) {
    return div("heading", new H1(Texts.line(told(title))), Texts.hint(explanation));
  }

  /** Stands where there is nothing to show, and says what to do about it. */
  public static Div empty(String title, String explanation, Component... next) {
    Div empty = div("empty stack", new H2(told(title)), Texts.hint(explanation));
    empty.add(next);
    return empty;
  }

  /** In place of a whole page. */
  public static Div instead(String title, String explanation) {
    return div(
        "empty stack",
        new H1(told(title)),
        Texts.hint(explanation),
        Links.button(".", "Go to the overview"));
  }

  /** One line, such as a command, with a button that copies it. */
  public static Div copyable(String what, String text) {
    Button copy = new Button(t("Copy"));
    copy.setAriaLabel(t("Copy %s", told(what)));
    copy.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    Clipboard.onClick(copy)
        .writeText(
            Texts.line(text),
            copied -> Notification.show(t("Copied %s.", told(what))),
            error ->
                Notification.show(
                    t("The browser did not allow that. Select the text to copy it.")));
    // Each word is a box, so that no line ends between the dashes of a flag.
    Code words = new Code();
    for (String word : Texts.line(text).split("(?<= )", -1)) {
      words.add(new Span(word));
    }
    return div("copyable", words, copy);
  }

  /** A small button for one line of a list. {@code subject} tells it from its neighbours'. */
  public static Button action(String label, String subject, Runnable action) {
    Button button = new Button(told(label), click -> action.run());
    button.setAriaLabel(told(label) + ": " + Texts.line(subject));
    button.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    return button;
  }

  public static Button primary(String label, Runnable action) {
    Button button = new Button(told(label), click -> action.run());
    button.addThemeVariants(ButtonVariant.LUMO_PRIMARY);
    return button;
  }
}
