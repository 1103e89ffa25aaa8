package org.countersign.core.text;

import java.util.Locale;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads what a person typed into a field. */
public final class Words {
  private Words() {}

  public static String required(String typed, String what, int most, String remedy) {
    String text = optional(typed, what, most);
    if (text.isEmpty()) {
      throw Refusal.badInput("text-invalid", "The %s is empty.".formatted(what), remedy);
    }
    return text;
  }

  public static String optional(@Nullable String typed, String what, int most) {
    String text = typed == null ? "" : Printable.storable(TextFile.normalise(typed)).strip();
    if (text.length() > most) {
      throw Refusal.badInput(
          "text-invalid",
          String.format(Locale.ROOT, "The %s is longer than %,d characters.", what, most),
          "Say it more briefly.");
    }
    return text;
  }
}
