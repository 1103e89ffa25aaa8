package org.countersign.core.brief;

import java.util.stream.Collectors;
import org.countersign.core.text.TextFile;

/** Writes a form as a brief, so that what was typed in one box stays in that box's field. */
final class BriefWriter {
  private BriefWriter() {}

  static String write(BriefForm form) {
    return value(Field.CLASS, form.briefClass())
        + value(Field.REPOSITORY, form.repository())
        + value(Field.TIER, form.tier())
        + value(Field.EFFORT, form.effort())
        + value(Field.DATA_CLASS, form.dataClass())
        + value(Field.STEPS_ON, form.stepsOn())
        + value(Field.STEPS_OFF, form.stepsOff())
        + value(Field.PRIORITY, form.priority())
        + value(Field.DEPENDS, form.depends())
        + value(Field.EGRESS, form.egress())
        + value(Field.PATHS, form.paths())
        + prose(Field.OBJECTIVE, form.objective())
        + prose(Field.ACCEPTANCE_CRITERIA, form.acceptanceCriteria())
        + prose(Field.THREAT_MODEL, form.threatModel())
        + prose(Field.SCOPE, form.scope())
        + prose(Field.INPUTS, form.inputs())
        + prose(Field.EXPECTED_OUTPUT, form.expectedOutput());
  }

  private static String value(Field field, String typed) {
    String value =
        typed
            .lines()
            .map(line -> Markdown.item(line).orElse(Markdown.trim(line)))
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining(", "));
    return value.isEmpty() ? "" : field.label() + ": " + value + "\n";
  }

  private static String prose(Field field, String typed) {
    String text = Markdown.trim(TextFile.normalise(typed));
    return text.isEmpty() ? "" : "\n## " + field.label() + "\n" + Markdown.escape(text) + "\n";
  }
}
