package org.countersign.console.page;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.function.Function;

/** The fields of the console's dialogs. The services judge what is typed into them. */
public final class Fields {
  private Fields() {}

  public static TextField line(String label, String value, String help) {
    TextField field = new TextField(told(label));
    field.setValue(value);
    field.setHelperText(told(help));
    return field;
  }

  public static TextArea prose(String label, String help) {
    TextArea field = new TextArea(told(label));
    field.setMinRows(2);
    field.setMaxRows(8);
    field.setHelperText(told(help));
    return field;
  }

  /** For paths, keys and signatures. */
  public static TextArea code(String label, String help) {
    TextArea field = prose(label, help);
    field.addClassName("mono");
    return field;
  }

  public static TextArea reason() {
    return prose("Reason", "It goes into the team's ledger, under your name.");
  }

  /** The first item is chosen. */
  public static <T> Select<T> choice(String label, List<T> items, Function<T, String> name) {
    Select<T> field = new Select<>();
    field.setLabel(told(label));
    field.setItemLabelGenerator(item -> Texts.line(name.apply(item)));
    field.setItems(items);
    items.stream().findFirst().ifPresent(field::setValue);
    return field;
  }

  /** The lines that are not blank. */
  public static List<String> lines(TextArea field) {
    return field.getValue().lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }
}
