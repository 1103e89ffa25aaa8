package org.countersign.core.brief;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * The class that a brief's task gets.
 *
 * @param own the name of the team's own class, which counts as {@code briefClass}
 * @param note why it is not the class that the brief names
 */
record Classing(BriefClass briefClass, @Nullable String own, @Nullable String note) {
  static Classing named(Outline outline, ClassRules rules) {
    Section section = outline.get(Field.CLASS).orElse(null);
    if (section == null) {
      return new Classing(BriefClass.STANDARD, null, null);
    }
    Line value = section.value().orElse(section.lines().getFirst());
    String name = value.text().toLowerCase(Locale.ROOT);
    BriefClass own = rules.own().get(name);
    if (own != null) {
      return new Classing(own, name, null);
    }
    BriefClass shipped = Named.parse(BriefClass.class, name).orElse(null);
    if (shipped != null) {
      return new Classing(shipped, null, null);
    }
    if (rules.takesAnyName()) {
      boolean hasPaths = outline.get(Field.PATHS).flatMap(Section::value).isPresent();
      return new Classing(hasPaths ? BriefClass.STANDARD : BriefClass.ANALYSIS, name, null);
    }
    List<String> known =
        Stream.concat(
                Arrays.stream(BriefClass.values()).map(Named::word),
                rules.own().keySet().stream().sorted())
            .toList();
    throw value
        .place()
        .refusal(
            "unknown-class",
            "there is no class %s.".formatted(Printable.quoted(value.text())),
            Spelling.advice(value.text(), known));
  }

  String word() {
    return own != null ? own : briefClass.word();
  }

  /** Paths that can reach a sensitive path call for the class security, and a threat model. */
  Classing within(PathRules paths, Outline outline, ClassRules rules) {
    Overlap reach = briefClass.writes() ? rules.sensitive().reachedBy(paths).orElse(null) : null;
    if (reach == null) {
      return this;
    }
    String glob = Printable.quoted(reach.glob());
    String sensitive = Printable.quoted(reach.other());
    if (outline.get(Field.THREAT_MODEL).map(Section::prose).orElse("").isBlank()) {
      throw outline
          .get(Field.PATHS)
          .orElseThrow()
          .place()
          .refusal(
              "threat-model-needed",
              "%s can reach the sensitive path %s, so the brief needs a threat model."
                  .formatted(glob, sensitive),
              "Say under \"Threat model:\" who could do what harm through this change, or narrow Paths.");
    }
    return briefClass == BriefClass.SECURITY
        ? this
        : new Classing(
            BriefClass.SECURITY,
            null,
            "The class is security, because %s can reach the sensitive path %s."
                .formatted(glob, sensitive));
  }
}
