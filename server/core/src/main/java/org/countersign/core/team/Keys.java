package org.countersign.core.team;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** A mapping of the team file with a fixed set of keys. A key without a value counts as absent. */
public final class Keys {
  private final Value whole;
  private final String what;
  private final Map<String, Yaml.Entry> entries = new HashMap<>();

  /** Refuses unknown keys. {@code what} names the mapping in messages, such as "a bot". */
  public Keys(Value whole, String what, List<String> known) {
    this.whole = whole;
    this.what = what;
    for (Yaml.Entry entry : whole.mapping().entries()) {
      String key = entry.key().text().toLowerCase(Locale.ROOT);
      if (!known.contains(key)) {
        throw unknown(entry.key(), known);
      }
      Yaml.Entry earlier = entries.put(key, entry);
      if (earlier != null) {
        throw duplicate(earlier.key(), entry.key());
      }
    }
  }

  /** The value even if it is empty, for keys whose loss must not go unnoticed. */
  public Optional<Value> mentioned(String key) {
    return Optional.ofNullable(entries.get(key))
        .map(entry -> new Value(key, entry.key().place(), entry.value()));
  }

  public Optional<Value> find(String key) {
    return mentioned(key).filter(value -> !value.isNull());
  }

  public Value required(String key) {
    return find(key).orElseThrow(() -> missing(key, "Add \"%s: …\" to it.".formatted(key)));
  }

  public <T> @Nullable T optional(String key, Function<Value, T> reader) {
    return find(key).map(reader).orElse(null);
  }

  <T> List<T> list(String key, Function<Value, T> reader) {
    return find(key).map(Value::items).orElse(List.of()).stream().map(reader).toList();
  }

  Refusal missing(String key, String remedy) {
    return mentioned(key)
        .orElse(whole)
        .place()
        .refusal("missing-key", "%s needs %s.".formatted(what, key), remedy);
  }

  static Refusal duplicate(Yaml.Scalar first, Yaml.Scalar second) {
    if (isDigits(second)) {
      return strayDigits(second);
    }
    return second
        .place()
        .refusal(
            "duplicate-key",
            "the key %s is given twice, first in line %d."
                .formatted(Printable.quoted(second.text()), first.place().line()),
            "Keep one of them. If a new entry of a list starts here, put \"- \" before it.");
  }

  private Refusal unknown(Yaml.Scalar key, List<String> known) {
    if (isDigits(key)) {
      return strayDigits(key);
    }
    return key.place()
        .refusal(
            "unknown-key",
            "%s has no key %s.".formatted(what, Printable.quoted(key.text())),
            Spelling.advice(key.text(), known));
  }

  private static boolean isDigits(Yaml.Scalar key) {
    return key.text().matches("\\d++");
  }

  // In {cost: 2,50} the comma starts a new key.
  private static Refusal strayDigits(Yaml.Scalar key) {
    return key.place()
        .refusal(
            "bad-value",
            "a comma splits a number here, before %s.".formatted(Printable.quoted(key.text())),
            "Write numbers without commas, such as 2000000 or 2.50.");
  }
}
