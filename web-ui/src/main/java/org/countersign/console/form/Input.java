package org.countersign.console.form;

import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;

/** One value of the team file, as a field. A value that nobody touched is never written back. */
public abstract class Input extends Div {
  private static final long serialVersionUID = 1L;

  private final List<String> path;
  private final String label;
  private JsonNode stored = TeamDocument.ABSENT;
  private JsonNode opened = TeamDocument.ABSENT;
  private Runnable changed = () -> {};
  private boolean required;

  /** {@code keys} lead from the form's entry to the value, with dots between them. */
  Input(String keys, String label) {
    this.path = List.of(keys.split("\\.", -1));
    this.label = label;
  }

  abstract void show(JsonNode value);

  abstract JsonNode typed();

  /** {@code below} leads on to the part of the value that is at fault. */
  abstract void mark(List<String> below, String message);

  abstract void unmark();

  abstract void focus();

  abstract void lock();

  /** A hidden field has no value. */
  public final JsonNode value() {
    return isVisible() ? typed() : TeamDocument.ABSENT;
  }

  public final String text() {
    return value().isString() ? value().asString() : "";
  }

  public final void set(String text) {
    show(TeamDocument.text(text));
  }

  public final boolean isChanged() {
    return !value().equals(opened);
  }

  public final void onChange(Runnable listener) {
    Runnable earlier = changed;
    changed =
        () -> {
          earlier.run();
          listener.run();
        };
  }

  public final void refuse(String message) {
    mark(List.of(), message);
    focus();
  }

  final void open(JsonNode value) {
    stored = value;
    show(value);
    opened = typed();
  }

  final void changed() {
    unmark();
    changed.run();
  }

  final void require(boolean needed) {
    required = needed;
  }

  final boolean isLacking() {
    return required && isVisible() && value().isMissingNode();
  }

  final JsonNode stored() {
    return stored;
  }

  final List<String> path() {
    return path;
  }

  final String label() {
    return label;
  }

  static JsonNode textOrAbsent(String typed) {
    return typed.isBlank() ? TeamDocument.ABSENT : TeamDocument.text(typed.strip());
  }

  static JsonNode linesOf(String typed) {
    return Json.MAPPER.valueToTree(
        typed.lines().map(String::strip).filter(line -> !line.isEmpty()).toList());
  }

  static String asLines(JsonNode value) {
    return value.isValueNode()
        ? value.asString("")
        : value.valueStream().map(item -> item.asString("")).collect(Collectors.joining("\n"));
  }
}
