package org.countersign.core.shell;

import java.util.List;
import java.util.function.Supplier;

/** A script as it was written. Conditions are dropped, since any branch may run. */
sealed interface Syntax {
  record Simple(List<Word> words, List<Redirect> redirects) implements Syntax {}

  record Pipeline(List<Syntax> stages) implements Syntax {}

  record Sequence(List<Syntax> steps) implements Syntax {}

  /** What a subshell sets is forgotten at its end. */
  record Block(Syntax body, boolean subshell, List<Redirect> redirects) implements Syntax {}

  record Loop(String variable, List<Word> items, Syntax body) implements Syntax {}

  /** Words that are expanded and name no program, as in a test or in arithmetic. */
  record Expansion(List<Word> words) implements Syntax {}

  /** The target is supplied late, because a here-document follows the end of its line. */
  record Redirect(Flow flow, Supplier<Word> target) {}

  enum Flow {
    FROM_FILE,
    FROM_TEXT,
    TO_FILE,
    ERRORS_TO_FILE
  }

  record Word(List<Part> parts) {
    static final Word EMPTY = new Word(List.of());

    /** Its text if nothing in it is quoted or expanded, as in a keyword, and else none. */
    String bare() {
      return parts.size() == 1 && parts.getFirst() instanceof Text(var text, var quoted) && !quoted
          ? text
          : "";
    }
  }

  sealed interface Part {}

  record Text(String text, boolean quoted) implements Part {}

  /** {@code fallback} stands in while the variable has no known value. */
  record Variable(String name, Word fallback, boolean quoted) implements Part {}

  /** What a script prints. */
  record Output(Syntax script, boolean quoted) implements Part {}

  /** The name of a pipe to or from a script. */
  record Pipe(Syntax script, boolean readsFromIt) implements Part {}

  /** A value that is worked out from this, in a way that is not followed. */
  record Computed(Word from) implements Part {}
}
