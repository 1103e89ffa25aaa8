package org.countersign.core.scan;

import java.util.List;
import java.util.stream.Stream;

/** Moves all rules along one text, and drops what lies out of their reach. */
final class Pass {
  private static final Triggers TRIGGERS =
      new Triggers(
          Stream.of(
                  Tokens.checks(),
                  Credentials.checks(),
                  KubernetesSecrets.checks(),
                  PersonalNumbers.checks(),
                  MachineData.checks(),
                  Instructions.checks())
              .flatMap(List::stream)
              .toList());

  private final Window window;
  private final Runs runs;
  private final Formulas formulas = new Formulas();
  private final boolean table;
  private int done;
  private int state = TRIGGERS.start;

  /** The depth is how many layers of base64 lie around the text. */
  Pass(Window window, boolean binary, int depth) {
    this.window = window;
    this.runs = new Runs(depth);
    this.table = window.format == Format.TABLE && !binary;
  }

  void advance(boolean last) {
    int to = last ? window.length() : window.length() - Window.REACH;
    if (to <= done) {
      return;
    }
    state = TRIGGERS.search(window, done, to, state);
    runs.search(window, to);
    if (table) {
      formulas.search(window, done, to);
    }
    done = to;
    if (!last && done > Window.REACH) {
      window.drop(done - Window.REACH);
      done = Window.REACH;
    }
  }
}
