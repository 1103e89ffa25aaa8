package org.countersign.core.brief;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.countersign.core.Named;
import org.countersign.core.queue.Priority;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Tier;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** The fields of a brief. */
enum Field {
  CLASS(Shape.VALUE),
  PATHS(Shape.VALUE),
  REPOSITORY(Shape.VALUE),
  OBJECTIVE(Shape.PROSE),
  ACCEPTANCE_CRITERIA(Shape.PROSE),
  SCOPE(Shape.PROSE),
  OUT_OF_SCOPE(Shape.PROSE),
  INPUTS(Shape.PROSE),
  CONSTRAINTS(Shape.PROSE),
  EXPECTED_OUTPUT(Shape.PROSE),
  THREAT_MODEL(Shape.PROSE),
  SANDBOX_CEILING(Shape.PROSE),
  TITLE(Shape.VALUE),
  TASK(Shape.VALUE, "the server gives each task its id"),
  SCOUT(Shape.VALUE),
  RESEARCH(Shape.VALUE),
  STEPS_ON(Shape.VALUE),
  STEPS_OFF(Shape.VALUE),
  EGRESS(Shape.VALUE),
  TIER(Shape.VALUE),
  EFFORT(Shape.VALUE),
  DATA_CLASS(Shape.VALUE),
  SERIES(Shape.VALUE, "name the task before it under Depends"),
  MIGRATION(Shape.VALUE, "no migration number is reserved"),
  PRIORITY(Shape.VALUE),
  DEPENDS(Shape.PROSE);

  enum Shape {
    VALUE,
    PROSE
  }

  // Fields that take effect, and those too long to resemble an ordinary word such as "Score".
  private static final List<Field> TELLING =
      List.of(
          CLASS,
          PATHS,
          REPOSITORY,
          OBJECTIVE,
          ACCEPTANCE_CRITERIA,
          OUT_OF_SCOPE,
          CONSTRAINTS,
          EXPECTED_OUTPUT,
          THREAT_MODEL,
          SANDBOX_CEILING,
          DATA_CLASS);

  private final Shape shape;
  private final @Nullable String withoutEffect;
  private final String label;

  Field(Shape shape) {
    this(shape, null);
  }

  Field(Shape shape, @Nullable String withoutEffect) {
    this.shape = shape;
    this.withoutEffect = withoutEffect;
    this.label = name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  static Optional<Field> named(String name) {
    return Arrays.stream(values()).filter(field -> field.label.equalsIgnoreCase(name)).findFirst();
  }

  /** The field that this name is most likely a slip for, even in the middle of prose. */
  static Optional<Field> misspeltAs(String name) {
    return Spelling.closest(name, TELLING.stream().map(Field::label).toList())
        .flatMap(Field::named);
  }

  static List<String> labels() {
    return Arrays.stream(values()).map(Field::label).toList();
  }

  String label() {
    return label;
  }

  /** The values of a field that takes one of a few words. Empty for any other. */
  List<String> words() {
    Named[] words =
        switch (this) {
          case TIER -> Tier.values();
          case EFFORT -> Effort.values();
          case PRIORITY -> Priority.values();
          case DATA_CLASS -> DataClass.values();
          default -> new Named[0];
        };
    return Arrays.stream(words).map(Named::word).toList();
  }

  /** Whether it can head a brief as its title, as in "# Research: which queue?". */
  boolean mayBeTitle() {
    return withoutEffect != null
        || this == PRIORITY
        || this == DEPENDS
        || this == SCOUT
        || this == RESEARCH
        || this == EGRESS
        || this == TIER
        || this == EFFORT;
  }

  boolean isProse() {
    return shape == Shape.PROSE;
  }

  /** What happens instead, for a field that is accepted and has no effect. */
  Optional<String> withoutEffect() {
    return Optional.ofNullable(withoutEffect);
  }
}
