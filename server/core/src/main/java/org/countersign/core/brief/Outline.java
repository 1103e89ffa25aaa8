package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Divides a brief's lines among its fields. Text that belongs to none is left for the bots. */
final class Outline {
  private static final Pattern BLOCK_SCALAR = Pattern.compile("[|>][+-]?");
  private static final String AS_TEXT = " If the line is plain text, put a backslash before it.";

  /** A line that was kept as text, though it resembles a field. */
  private record Lookalike(Place place, Label label, Field field) {}

  private final Map<Field, Section> sections = new EnumMap<>(Field.class);
  private final List<Lookalike> misspelt = new ArrayList<>();
  private final Map<Field, Place> nested = new EnumMap<>(Field.class);
  private @Nullable String title;
  private @Nullable Section open;
  private @Nullable Label opener;
  private boolean inProse;
  private boolean inFrontMatter;
  private boolean atStart = true;
  private boolean afterBlank = true;

  private Outline() {}

  static Outline of(List<Line> lines) {
    Outline outline = new Outline();
    lines.forEach(outline::read);
    for (Lookalike line : outline.misspelt) {
      if (!outline.sections.containsKey(line.field())) {
        throw unknown(line.place(), line.label());
      }
    }
    return outline;
  }

  Optional<Section> get(Field field) {
    return Optional.ofNullable(sections.get(field));
  }

  Collection<Section> sections() {
    return sections.values();
  }

  /** The heading that the brief starts with. */
  Optional<String> title() {
    return Optional.ofNullable(title);
  }

  /** Where a field that the brief lacks appears indented or as a bullet inside another. */
  Optional<Place> nested(Field field) {
    return sections.containsKey(field) ? Optional.empty() : Optional.ofNullable(nested.get(field));
  }

  private void read(Line line) {
    switch (line.kind()) {
      case UNCLOSED ->
          throw line.place()
              .refusal(
                  "unclosed-block",
                  "the code block or comment that starts here never ends.",
                  "Close it, so that the fields after it can be read.");
      case COMMENT -> {}
      case FENCE, CODE -> append(line);
      case TEXT -> readText(line);
    }
    afterBlank = line.isBlank();
    atStart &= line.isBlank() || line.kind() == Line.Kind.COMMENT;
  }

  private void readText(Line line) {
    if (Markdown.isRule(line.text())) {
      readRule(line);
      return;
    }
    Label label = Label.of(line.text()).orElse(null);
    if (label == null || !readLabel(line, label)) {
      append(line.with(Markdown.unescape(line.text())));
    }
  }

  private void readRule(Line line) {
    if (atStart || inFrontMatter) {
      inFrontMatter = atStart;
      open = null;
      opener = null;
      inProse = false;
    } else if (!afterBlank && inProse && open != null && open.lines().size() > 1) {
      append(line); // it underlines a heading of the author's own
    }
  }

  /** Returns false if the line is plain text after all. */
  private boolean readLabel(Line line, Label label) {
    Field field = label.field().orElse(null);
    if (label.isHeading() && isTitle(label)) {
      title = label.colon() ? label.name() + ": " + label.value() : label.name();
      return true;
    }
    if (!standsOut(label)) {
      if (field != null && label.colon()) {
        nested.putIfAbsent(field, line.place());
      }
      return false;
    }
    if ((field == Field.TIER || field == Field.EFFORT) && isEverydayWord(field, label)) {
      return false;
    }
    if (field == Field.PRIORITY && !inFrontMatter && (inProse || label.isHeading())) {
      return readPriority(line, label);
    }
    if (field != null) {
      start(field, line, label);
      return true;
    }
    if (label.colon() && !label.isHeading() && (inFrontMatter || !inProse) && !isPath(label)) {
      throw unknown(line.place(), label);
    }
    if (label.colon() || label.isHeading()) {
      Field.misspeltAs(label.name())
          .ifPresent(meant -> misspelt.add(new Lookalike(line.place(), label, meant)));
    }
    return label.isHeading() && startOwnSection(label);
  }

  // "# Research: which queue?" is a title, while "# Objective" is a field.
  private boolean isTitle(Label heading) {
    return title == null
        && opener == null
        && heading.level() == 1
        && !heading.isMisspelt()
        && heading.field().map(Field::mayBeTitle).orElse(true);
  }

  // Tickets say "Effort: 3 days", which is for the bots to read.
  private boolean isEverydayWord(Field field, Label label) {
    String value =
        Quotes.strip(Markdown.withoutTrailingComment(label.value())).toLowerCase(Locale.ROOT);
    return inProse && !inFrontMatter && !label.isHeading() && !field.words().contains(value);
  }

  // Tickets have their own priorities, even several, and the prose around them must stay whole.
  private boolean readPriority(Line line, Label label) {
    boolean taken = sections.containsKey(Field.PRIORITY);
    if (label.isHeading()) {
      boolean own = startOwnSection(label);
      if (own && !taken) {
        start(Field.PRIORITY, line, label);
      }
      return own;
    }
    if (taken || isEverydayWord(Field.PRIORITY, label)) {
      return false;
    }
    sections.put(Field.PRIORITY, new Section(Field.PRIORITY, List.of(line.with(label.value()))));
    return true;
  }

  // In prose, bullets, indented lines and the last word of a wrapped sentence are prose too.
  private boolean standsOut(Label label) {
    if (label.isHeading() || !inProse || opener == null) {
      return true;
    }
    if (!label.colon()) {
      return afterBlank || Character.isUpperCase(label.name().charAt(0));
    }
    return label.prefix().length() <= 1 || label.prefix().equals(opener.prefix());
  }

  // A drive letter or a host with a port, in a list: the list's own reader knows better.
  private boolean isPath(Label label) {
    return open != null
        && (open.field() == Field.PATHS || open.field() == Field.EGRESS)
        && (label.name().length() == 1 || label.value().matches("\\d+"));
  }

  private void start(Field field, Line line, Label label) {
    Section earlier = sections.get(field);
    if (earlier != null) {
      throw line.place()
          .refusal(
              "duplicate-field",
              "%s is given twice, first in line %d."
                  .formatted(field.label(), earlier.place().line()),
              "Keep one of them." + AS_TEXT);
    }
    String value = label.value();
    if (inFrontMatter && BLOCK_SCALAR.matcher(value).matches()) {
      value = "";
    } else if (inFrontMatter && field.isProse()) {
      value = Quotes.strip(value);
    }
    open = new Section(field, new ArrayList<>(List.of(line.with(value))));
    sections.put(field, open);
    opener = label;
    // What follows one of these stays the prose that it would be without it.
    inProse = field.isProse() || (!field.words().isEmpty() && (inProse || label.isHeading()));
  }

  /** Returns false for a subheading, which stays in the field above it. */
  private boolean startOwnSection(Label heading) {
    if (inFrontMatter) {
      return true; // a comment
    }
    if (inProse && opener != null && opener.isHeading() && heading.level() > opener.level()) {
      return false;
    }
    open = null;
    opener = heading;
    inProse = true;
    return true;
  }

  private void append(Line line) {
    if (open != null) {
      open.lines().add(line);
    }
  }

  private static Refusal unknown(Place place, Label label) {
    return place.refusal(
        "unknown-field",
        "a brief has no field %s.".formatted(Printable.quoted(label.name())),
        Spelling.advice(label.name(), Field.labels()) + AS_TEXT);
  }
}
