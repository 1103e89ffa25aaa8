package org.countersign.core.team;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;

/** A value of the team file under its key, to be read as the type that the key needs. */
public record Value(String key, Place place, Yaml node) {
  boolean isNull() {
    return node instanceof Yaml.Scalar scalar && scalar.isNull();
  }

  /** The scalar exactly as typed, even if empty. */
  public String verbatim() {
    if (node instanceof Yaml.Scalar scalar) {
      return scalar.text();
    }
    throw wrongType("text", "Give one value, in quotes if it starts with [ or { or holds \": \".");
  }

  public String text() {
    String text = verbatim().strip();
    if (text.isEmpty()) {
      throw bad("is empty", "Give it a value, or remove it.");
    }
    return text;
  }

  /** The text as the parser reads it. A refusal of the parser gains this value's line. */
  public <T> T parsed(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (Refusal refusal) {
      throw place.refusal(refusal);
    }
  }

  public <E extends Enum<E> & Named> E oneOf(Class<E> type) {
    String word = text();
    List<String> known = Arrays.stream(type.getEnumConstants()).map(Named::word).toList();
    return Named.parse(type, word)
        .orElseThrow(
            () -> bad("cannot be " + Printable.quoted(word), Spelling.advice(word, known)));
  }

  public boolean yesOrNo() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw bad("cannot be " + Printable.quoted(text()), "Write true or false.");
    };
  }

  public List<Value> items() {
    if (node instanceof Yaml.Sequence sequence) {
      return sequence.items().stream().map(item -> new Value(key, item.place(), item)).toList();
    }
    throw wrongType("a list", "Write [first, second], or start each entry with \"- \".");
  }

  public Yaml.Mapping mapping() {
    if (node instanceof Yaml.Mapping mapping) {
      return mapping;
    }
    throw wrongType(
        "keys with values", "Write each as \"key: value\", with a space after the colon.");
  }

  /** The values of a mapping whose keys are the writer's own, in the order of the file. */
  public List<Value> members() {
    return mapping().entries().stream()
        .map(entry -> new Value(entry.key().text(), entry.key().place(), entry.value()))
        .toList();
  }

  public Refusal bad(String fault, String remedy) {
    return refusal("bad-value", fault, remedy);
  }

  Refusal refusal(String code, String fault, String remedy) {
    return place.refusal(code, Printable.line(Printable.clip(key, 80)) + " " + fault + ".", remedy);
  }

  private Refusal wrongType(String wanted, String remedy) {
    String found =
        switch (node) {
          case Yaml.Scalar scalar -> scalar.isNull() ? "nothing" : "text";
          case Yaml.Sequence _ -> "a list";
          case Yaml.Mapping _ -> "keys with values";
        };
    return refusal("wrong-type", "needs %s, but has %s".formatted(wanted, found), remedy);
  }
}
