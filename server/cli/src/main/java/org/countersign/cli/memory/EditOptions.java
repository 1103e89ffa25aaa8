package org.countersign.cli.memory;

import java.util.List;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a command may set of a page. */
final class EditOptions {
  @Option(names = "--title", paramLabel = "TEXT", description = "The page's title.")
  private @Nullable String title;

  @Option(
      names = "--data-class",
      paramLabel = "CLASS",
      description = "public, internal, confidential or secret.")
  private @Nullable String dataClass;

  @Option(
      names = "--path",
      paramLabel = "GLOB",
      description = "Files that it is about; '**' for every task. Repeat it for more.")
  private @Nullable List<String> paths;

  @Option(
      names = "--false-alarm",
      paramLabel = "REASON",
      description = "As an approver, exempt what the scanner has refused in this text.")
  private @Nullable String falseAlarm;

  PageEdit edit(Invocation invocation, @Nullable String file, @Nullable Integer base) {
    return new PageEdit(
        title,
        file == null ? null : new UserFiles(invocation).text(file, 4 * PageText.LONGEST_TEXT),
        dataClass == null
            ? null
            : Named.parse(DataClass.class, dataClass.strip())
                .orElseThrow(() ->
                    Refusal.badInput(
                        "bad-page",
                        "--data-class is not a data class.",
                        "Give public, internal, confidential or secret.")),
        paths,
        base,
        falseAlarm);
  }
}
