package org.countersign.core.brief;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.countersign.core.text.Printable;

/** Reads the fields that turn a flow's optional steps on or off. */
final class StepFields {
  private static final List<Field> YES_OR_NO = List.of(Field.SCOUT, Field.RESEARCH);

  private StepFields() {}

  /** By the step's name, whether it is wanted. Refuses a brief that contradicts itself. */
  static Map<String, Boolean> read(Outline outline) {
    Map<String, Boolean> wishes = new TreeMap<>();
    for (Field field : YES_OR_NO) {
      yesOrNo(outline, field)
          .ifPresent(on -> wishes.put(field.name().toLowerCase(Locale.ROOT), on));
    }
    for (Field field : List.of(Field.STEPS_ON, Field.STEPS_OFF)) {
      boolean on = field == Field.STEPS_ON;
      for (Line entry : outline.get(field).map(ListValue::entries).orElse(List.of())) {
        String step = entry.text().toLowerCase(Locale.ROOT);
        if (!step.equals("none") && wishes.computeIfAbsent(step, _ -> on) != on) {
          throw entry
              .place()
              .refusal(
                  "step-on-and-off",
                  "the step %s is turned both on and off.".formatted(Printable.quoted(step)),
                  "Keep one of them.");
        }
      }
    }
    return wishes;
  }

  static List<String> notes(Outline outline) {
    var _ = read(outline);
    return YES_OR_NO.stream()
        .filter(field -> outline.get(field).isPresent() && yesOrNo(outline, field).isEmpty())
        .map(field -> "%s has no effect: it is not one of %s.".formatted(field.label(), "yes, no"))
        .toList();
  }

  private static Optional<Boolean> yesOrNo(Outline outline, Field field) {
    return outline
        .get(field)
        .flatMap(Section::value)
        .map(Line::text)
        .filter(text -> text.matches("(?i)yes|true|on|no|false|off"))
        .map(text -> text.matches("(?i)yes|true|on"));
  }
}
