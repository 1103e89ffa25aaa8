package org.countersign.cli.task;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --false-alarm}. */
public final class FalseAlarmOption {
  @Option(
      names = "--false-alarm",
      paramLabel = "REASON",
      description = "As an approver, exempt what the scanner has refused in this text.")
  private @Nullable String reason;

  /** Without the option, the request is one that an earlier server takes too. */
  public Map<String, String> with(Map<String, String> body) {
    Map<String, String> whole = new HashMap<>(body);
    if (reason != null) {
      whole.put("false_alarm", reason);
    }
    return whole;
  }
}
