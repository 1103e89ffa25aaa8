package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.queue.Priority;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Tier;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Gives the fields of an outline their meaning. */
final class BriefReader {
  private static final int MAX_PATHS = 1000;
  // No \b here: it takes quadratic time over a run of combining marks.
  private static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\w)TO FILL(?!\\w| \\p{Lu})");
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+m");
  private static final Pattern LIKE_A_FOLDER = Pattern.compile("(?:[^*?]*/)?[a-z0-9_-]++");

  private final String text;
  private final Place start;
  private final Outline outline;

  BriefReader(String text, String fileName) {
    this.text = text;
    this.start = new Place(fileName, 1);
    List<Line> lines = Markdown.lines(text, fileName);
    lines.forEach(BriefReader::check);
    this.outline = Outline.of(lines);
  }

  Brief read(ClassRules rules) {
    Classing named = Classing.named(outline, rules);
    String objective = prose(Field.OBJECTIVE);
    if (objective == null) {
      throw missing(
          Field.OBJECTIVE,
          "no-objective",
          "the brief has no objective.",
          "Say what is to be achieved, in a line such as \"Objective: Page the order list.\"");
    }
    PathRules paths = paths(named);
    Classing classing = named.within(paths, outline, rules);
    return new Brief(
        text,
        classing.briefClass(),
        paths,
        value(Field.REPOSITORY).orElse(null),
        objective,
        outline.get(Field.ACCEPTANCE_CRITERIA).map(Section::items).orElse(List.of()),
        entries(Field.EGRESS).stream().map(Line::text).toList(),
        value(Field.TITLE).or(outline::title).orElse(null),
        prose(Field.SCOPE),
        prose(Field.OUT_OF_SCOPE),
        prose(Field.INPUTS),
        prose(Field.CONSTRAINTS),
        prose(Field.EXPECTED_OUTPUT),
        prose(Field.THREAT_MODEL),
        notes(classing, paths),
        outline.get(Field.SANDBOX_CEILING).map(CeilingField::read).orElse(null),
        new Choices(
            word(Field.TIER, Tier.class),
            word(Field.EFFORT, Effort.class),
            outline.get(Field.DATA_CLASS).map(BriefReader::dataClass).orElse(null),
            classing.own(),
            ordering()));
  }

  private static void check(Line line) {
    if (!Printable.storable(line.text()).equals(line.text())) {
      throw line.place()
          .refusal(
              "not-text",
              "this line holds a NUL or half a character.",
              "Save the brief as plain text in UTF-8.");
    }
    if (line.kind() == Line.Kind.TEXT
        && COLOUR.matcher(line.text()).lookingAt()
        && Label.of(COLOUR.matcher(line.text()).replaceAll("")).flatMap(Label::field).isPresent()) {
      throw line.place()
          .refusal(
              "not-text",
              "a terminal's colour codes hide the field in this line.",
              "Save the brief without colours.");
    }
    if (line.kind() == Line.Kind.TEXT && PLACEHOLDER.matcher(line.text()).find()) {
      throw line.place()
          .refusal(
              "placeholder-left",
              "this line still says TO FILL.",
              "Fill it in, or remove the field if it is optional.");
    }
  }

  private <E extends Enum<E> & Named> @Nullable E word(Field field, Class<E> type) {
    return value(field).flatMap(text -> Named.parse(type, text)).orElse(null);
  }

  private @Nullable Ordering ordering() {
    Ordering ordering =
        new Ordering(
            Objects.requireNonNullElse(word(Field.PRIORITY, Priority.class), Priority.NORMAL),
            outline.get(Field.DEPENDS).flatMap(Ordering::tasks).orElse(List.of()));
    return ordering.equals(Ordering.PLAIN) ? null : ordering;
  }

  /** One that cannot be read is refused: taken as absent, it could send the work too far. */
  static DataClass dataClass(Section section) {
    String text = section.value().map(Line::text).orElse("");
    Optional<DataClass> known = Named.parse(DataClass.class, text);
    if (known.isPresent()) {
      return known.get();
    }
    throw section
        .place()
        .refusal(
            "unknown-data-class",
            "there is no data class %s.".formatted(Printable.quoted(text)),
            Spelling.advice(text, Field.DATA_CLASS.words()));
  }

  static boolean isHost(String entry) {
    try {
      HostPattern.parse(entry);
      return !entry.matches("(?i)none|no");
    } catch (Refusal unreadable) {
      return false;
    }
  }

  private PathRules paths(Classing classing) {
    List<Line> entries = entries(Field.PATHS);
    if (entries.isEmpty() && classing.briefClass().writes()) {
      throw missing(
          Field.PATHS,
          "no-paths",
          "a brief of class %s changes files, and this one has no Paths."
              .formatted(classing.word()),
          "List what may change, in a line such as \"Paths: src/**, README.md\". Write ** for"
              + " everything.");
    }
    if (entries.size() > MAX_PATHS) {
      throw entries
          .get(MAX_PATHS)
          .place()
          .refusal(
              "too-many-paths",
              "Paths has more than %d entries.".formatted(MAX_PATHS),
              "Cover them with fewer globs.");
    }
    return new PathRules(entries.stream().map(BriefReader::glob).toList());
  }

  private static Glob glob(Line entry) {
    try {
      return Glob.parse(entry.text());
    } catch (Refusal refusal) {
      throw entry.place().refusal(refusal);
    }
  }

  private List<String> notes(Classing classing, PathRules paths) {
    List<String> notes = new ArrayList<>(Stream.ofNullable(classing.note()).toList());
    for (Section section : outline.sections()) {
      String label = section.field().label();
      section
          .field()
          .withoutEffect()
          .ifPresent(
              why -> notes.add("%s has no effect in this release: %s.".formatted(label, why)));
    }
    notes.addAll(StepFields.notes(outline));
    for (Field field : List.of(Field.TIER, Field.EFFORT, Field.PRIORITY)) {
      value(field)
          .filter(text -> !field.words().contains(text.toLowerCase(Locale.ROOT)))
          .ifPresent(text ->
              notes.add(
                  "%s has no effect: it is not one of %s."
                      .formatted(field.label(), String.join(", ", field.words()))));
    }
    if (outline.get(Field.DEPENDS).filter(field -> Ordering.tasks(field).isEmpty()).isPresent()) {
      notes.add("Depends has no effect: it must list task ids and nothing else, such as T-3, T-4.");
    }
    List<String> egress = entries(Field.EGRESS).stream().map(Line::text).toList();
    if (egress.stream().anyMatch(BriefReader::isHost)) {
      notes.add("The hosts under Egress stay closed until a person has approved them.");
    }
    egress.stream()
        .filter(entry -> !isHost(entry) && !entry.matches("(?i)none|no"))
        .findAny()
        .ifPresent(_ ->
            notes.add(
                "Egress opens nothing for an entry that is no host, such as one with a scheme or a path. Write example.org or example.org:8443."));
    for (Field field :
        List.of(Field.CLASS, Field.REPOSITORY, Field.SANDBOX_CEILING, Field.DATA_CLASS)) {
      outline.nested(field).ifPresent(place -> notes.add(readAsText(field, place)));
    }
    if (!classing.briefClass().writes() && !paths.patterns().isEmpty()) {
      notes.add(
          "Paths has no effect: a brief of class %s changes no file.".formatted(classing.word()));
      return notes;
    }
    for (String pattern : paths.patterns()) {
      if (LIKE_A_FOLDER.matcher(pattern).matches()) {
        notes.add(
            "%s allows only a file of that name. For a folder, end it with a slash."
                .formatted(Printable.quoted(pattern)));
      }
    }
    return notes;
  }

  private Refusal missing(Field field, String code, String reason, String remedy) {
    String hint = outline.nested(field).map(place -> " " + readAsText(field, place)).orElse("");
    return outline
        .get(field)
        .map(Section::place)
        .orElse(start)
        .refusal(code, reason, remedy + hint);
  }

  private static String readAsText(Field field, Place place) {
    return "Line %d is read as text and not as %s, because it is indented or a bullet."
        .formatted(place.line(), field.label());
  }

  private List<Line> entries(Field field) {
    return outline.get(field).map(ListValue::entries).orElse(List.of());
  }

  private Optional<String> value(Field field) {
    return outline.get(field).flatMap(Section::value).map(Line::text);
  }

  private @Nullable String prose(Field field) {
    return outline.get(field).map(Section::prose).filter(prose -> !prose.isEmpty()).orElse(null);
  }
}
