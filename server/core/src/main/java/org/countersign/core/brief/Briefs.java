package org.countersign.core.brief;

import java.util.Map;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;

/** Reads and writes briefs. */
public final class Briefs {
  /** The largest brief, in bytes of UTF-8. */
  public static final int MAX_BYTES = 256 * 1024;

  private static final String SKELETON =
      """
      Class: standard
      <!-- mechanical, standard, complex, security, bugfix or document to change files; analysis, audit, decision or plan not to -->
      Paths: TO FILL
      <!-- what may change, such as src/orders/**, docs/orders.md; ** for everything -->

      ## Objective
      TO FILL: what is to be achieved, and why.

      ## Acceptance criteria
      - TO FILL: something that a reviewer can check.

      ## Scope
      <!-- optional: what to work on, and what to leave alone -->

      ## Inputs
      <!-- optional: files, examples and facts to start from -->

      ## Expected output
      <!-- optional: what should exist at the end -->
      """;

  private Briefs() {}

  /**
   * Refuses a faulty brief as bad input, naming the file and the line. It knows no team's classes.
   */
  public static Brief parse(String text, String fileName) {
    return parse(text, fileName, ClassRules.NONE);
  }

  /** The same, with a team's own classes and sensitive paths. */
  public static Brief parse(String text, String fileName, ClassRules rules) {
    String normalised = TextFile.normalise(text);
    if (TextFile.exceeds(normalised, MAX_BYTES)) {
      throw new Place(fileName, 0)
          .refusal(
              "brief-too-large",
              "the brief is larger than %d KiB.".formatted(MAX_BYTES / 1024),
              "Put long material in the repository, and name it under Inputs.");
    }
    return new BriefReader(normalised, fileName).read(rules);
  }

  /** The steps that the brief turns on (true) or off, by name. */
  public static Map<String, Boolean> wishes(Brief brief) {
    return StepFields.read(Outline.of(Markdown.lines(brief.text(), "the brief")));
  }

  /** A brief to fill in. It is refused until its placeholders are gone. */
  public static String skeleton() {
    return SKELETON;
  }

  /** The text of a brief with the form's values, for {@link #parse} to judge. */
  public static String compose(BriefForm form) {
    return BriefWriter.write(form);
  }
}
