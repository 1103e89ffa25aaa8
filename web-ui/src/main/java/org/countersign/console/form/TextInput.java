package org.countersign.console.form;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.textfield.Autocapitalize;
import com.vaadin.flow.component.textfield.Autocomplete;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.component.textfield.TextFieldBase;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.dom.Element;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.console.page.Texts;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;

/** A value that is typed. */
public final class TextInput extends Input {
  private static final long serialVersionUID = 1L;

  private static final List<String> SHELL = List.of("sh", "-c");

  /** How the text becomes a value. */
  enum Shape {
    LINE,
    SCRIPT,
    LIST,
    /** A mapping, as YAML. */
    YAML,
    /** A script, which the team file holds as {@code [sh, -c, script]}. */
    SHELL_COMMAND
  }

  private final Shape shape;
  private final TextFieldBase<?, String> field;
  private final Element suggestions = new Element("datalist");

  TextInput(String keys, String label, String help, Shape shape) {
    super(keys, label);
    this.shape = shape;
    if (shape == Shape.LINE) {
      field = new TextField();
    } else {
      TextArea area = new TextArea();
      area.setMinRows(
          switch (shape) {
            case YAML -> 6;
            case LIST -> 2;
            default -> 1;
          });
      area.addClassName("mono");
      field = area;
    }
    field.setLabel(label);
    field.setHelperText(help);
    field.setManualValidation(true);
    // An error that went only on leaving the field would move a button away under the click, and
    // LAZY loses what is typed into one field just before another.
    field.setValueChangeMode(ValueChangeMode.EAGER);
    field.setAutocomplete(Autocomplete.OFF);
    field.setAutocapitalize(Autocapitalize.NONE);
    field.getElement().setAttribute("spellcheck", "false");
    field.addValueChangeListener(change -> changed());
    add(field);
  }

  /** Whether a command is a script, or is still to be written. */
  public static boolean isShell(JsonNode command) {
    return command.isMissingNode()
        || (command.size() == 3
            && command.valueStream().limit(2).map(JsonNode::asString).toList().equals(SHELL));
  }

  public TextInput required() {
    require(true);
    field.setRequiredIndicatorVisible(true);
    return this;
  }

  /** For a field that is needed only with some values of another. */
  public void setRequired(boolean required) {
    require(required);
    field.setRequiredIndicatorVisible(required);
    if (!required) {
      unmark();
    }
  }

  public TextInput example(String text) {
    field.setPlaceholder(text);
    return this;
  }

  /** The browser offers these while one types. Anything else can still be typed. */
  public void suggest(Collection<String> values) {
    if (suggestions.getParent() == null) {
      String id = "suggestions-" + UUID.randomUUID();
      getElement().appendChild(suggestions.setAttribute("id", id));
      field.getElement().executeJs("this.inputElement.setAttribute('list', $0)", id);
    }
    suggestions.removeAllChildren();
    values.forEach(
        value -> suggestions.appendChild(new Element("option").setAttribute("value", value)));
  }

  @Override
  void show(JsonNode value) {
    field.setValue(
        shape == Shape.YAML
            ? TeamDocument.yamlOf(value)
            : asLines(shape == Shape.SHELL_COMMAND && value.isArray() ? value.path(2) : value));
  }

  @Override
  JsonNode typed() {
    String text = field.getValue();
    if (text.isBlank()) {
      return TeamDocument.ABSENT;
    }
    return switch (shape) {
      case LINE, SCRIPT -> textOrAbsent(text);
      case LIST -> linesOf(text);
      case YAML ->
          malformed().isPresent() ? textOrAbsent(text) : TeamDocument.fromYaml(text, label());
      case SHELL_COMMAND -> Json.MAPPER.valueToTree(SHELL).asArray().add(text.strip());
    };
  }

  /** Why what was typed as YAML cannot be read. */
  Optional<String> malformed() {
    try {
      if (shape == Shape.YAML) {
        TeamDocument.fromYaml(field.getValue(), label());
      }
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(Texts.line(told(refusal.reason()) + " " + told(refusal.remedy())));
    }
  }

  @Override
  void mark(List<String> below, String message) {
    boolean names = shape == Shape.YAML && !below.isEmpty();
    field.setErrorMessage(names ? Texts.line(String.join(" › ", below)) + ": " + message : message);
    field.setInvalid(true);
  }

  @Override
  void unmark() {
    field.setInvalid(false);
  }

  @Override
  void focus() {
    field.focus();
  }

  @Override
  void lock() {
    field.setReadOnly(true);
  }
}
