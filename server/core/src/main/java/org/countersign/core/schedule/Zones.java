package org.countersign.core.schedule;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;

/** Time zones by the names that people type. */
final class Zones {
  private Zones() {}

  static ZoneId named(String typed) {
    String name = typed.strip().replace(' ', '_');
    if (name.isEmpty()) {
      throw Refusal.badInput(
          "zone-missing",
          "The time zone is missing.",
          "Name the zone in which the times are meant, such as Europe/Zurich or UTC.");
    }
    Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
    try {
      return ZoneId.of(known.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name));
    } catch (DateTimeException unknown) {
      String end = "/" + name.toLowerCase(Locale.ROOT);
      throw Refusal.badInput(
          "zone-unknown",
          "%s is no time zone.".formatted(Printable.quoted(typed)),
          known.stream()
              .filter(each -> each.toLowerCase(Locale.ROOT).endsWith(end))
              .findFirst()
              .or(() -> Spelling.closest(Printable.clip(name, 60), known))
              .map(near -> "Did you mean %s?".formatted(near))
              .orElse("Name the zone in which the times are meant, such as Europe/Zurich or UTC."));
    }
  }
}
