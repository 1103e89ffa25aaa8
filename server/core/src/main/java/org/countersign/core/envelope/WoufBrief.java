package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.BAD_BODY;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A brief as WOUF reads it: each field is the first line that begins with its name. */
record WoufBrief(String text) {
  private static final Pattern CLASS_NAME = Pattern.compile("[a-z][a-z0-9-]{0,30}");
  private static final int LONGEST_OBJECTIVE = 200;

  /** The text with the two lines that WOUF demands and Countersign does not. */
  String completed(String task) {
    return (has("Task") ? "" : "Task: " + task + "\n")
        + (has("Class") ? "" : "Class: standard\n")
        + text;
  }

  /** Whether the receiver knows the class shows only when the brief is applied. */
  void check(String task) {
    List.of("Task", "Class", "Paths", "Objective").forEach(this::require);
    if (!field("Task").equals(task)) {
      throw BAD_BODY.refusal("The brief's line `Task:` must name the task %s.".formatted(task));
    }
    WoufText.requireAtMost("Objective", WoufText.length(field("Objective")), LONGEST_OBJECTIVE);
    String className = field("Class").toLowerCase(Locale.ROOT);
    if (!CLASS_NAME.matcher(className).matches()) {
      throw Bodies.misshapen("Class");
    }
    if (className.equals("security")) {
      require("Threat model");
    }
  }

  private void require(String name) {
    if (field(name).isEmpty()) {
      throw BAD_BODY.refusal(
          "For WOUF, the brief needs a line that begins with \"%s:\" and has its text on that line."
              .formatted(name));
    }
  }

  /** Also as a heading or in other letters, so that no default is put over what a person wrote. */
  private boolean has(String name) {
    return Pattern.compile("(?im)^[#* ]*+" + name + "[* ]*+(:|$)").matcher(text).find();
  }

  private String field(String name) {
    return text.lines()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1).strip())
        .findFirst()
        .orElse("");
  }
}
