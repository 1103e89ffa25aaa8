package org.countersign.console.form;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;

/** A value that is true or false. At its default, the team file does not name it. */
public final class FlagInput extends Input {
  private static final long serialVersionUID = 1L;

  private static final Set<String> YES = Set.of("true", "yes", "on");

  private final boolean byDefault;
  private final Switch box;
  private final Fault fault = new Fault();

  FlagInput(String keys, String label, String help, boolean byDefault) {
    super(keys, label);
    this.byDefault = byDefault;
    box = new Switch(label, help, this::changed);
    add(box, fault);
  }

  @Override
  void show(JsonNode value) {
    box.turn(
        value.isString()
            ? YES.contains(value.asString().strip().toLowerCase(Locale.ROOT))
            : byDefault);
  }

  @Override
  JsonNode typed() {
    return box.isOn() == byDefault
        ? TeamDocument.ABSENT
        : TeamDocument.text(Boolean.toString(box.isOn()));
  }

  @Override
  void mark(List<String> below, String message) {
    fault.show(message);
  }

  @Override
  void unmark() {
    fault.setVisible(false);
  }

  @Override
  void focus() {
    box.focus();
  }

  @Override
  void lock() {
    box.lock();
  }
}
