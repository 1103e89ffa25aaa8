package org.countersign.core.guard;

import java.util.List;

/** One thing that a tool call asks for, whichever harness's tool it is. */
sealed interface Intent {
  record Run(String script, String folder) implements Intent {}

  /** A text that an unknown tool might run, and that is more likely prose. */
  record MightRun(String text) implements Intent {}

  /** Puts a text in the place of another, which is empty for a whole file. */
  record Write(String path, String before, String after) implements Intent {}

  record Read(String path) implements Intent {}

  /** Hands a text to the web or to a tool that is not known. */
  record Send(String text) implements Intent {}

  /** A call of a tool that no harness has built in, and what its arguments look like. */
  record Foreign(String tool, List<Intent> apparent) implements Intent {}

  /** Its form alone meets this rule. */
  record Meets(GuardRule rule) implements Intent {}
}
