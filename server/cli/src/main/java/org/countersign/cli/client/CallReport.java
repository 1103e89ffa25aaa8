package org.countersign.cli.client;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.ShownCall;

/** Tells a tool call that the guard has held or denied. */
public final class CallReport {
  private CallReport() {}

  /** Each line of the bot's stands behind a bar, so that none can pass for the server's. */
  public static String of(CallView call) {
    StringBuilder text =
        new StringBuilder(
            "%s of %s in %s %s.".formatted(call.id(), call.bot(), call.task(), standing(call)));
    call.rules()
        .forEach(rule -> text.append("\n%s: %s".formatted(rule.word(), rule.description())));
    ShownCall shown = call.call();
    if (shown != null) {
      text.append("\nTool: ").append(shown.tool());
      for (ShownCall.Argument argument : shown.arguments()) {
        String name = argument.name().isEmpty() ? "" : "\n| " + argument.name() + ":";
        text.append(name).append(("\n" + argument.value()).replace("\n", "\n|   "));
      }
    }
    return text.toString();
  }

  /** The commands that answer those of the calls that wait. */
  public static List<String> answers(Invocation invocation, String team, List<CallView> calls) {
    return calls.stream()
        .filter(CallView::waits)
        .flatMap(call ->
            Stream.of("allow", "deny")
                .map(verb ->
                    invocation.command(
                        "call %s %s --team %s"
                            .formatted(verb, ShellWord.quote(call.id()), ShellWord.quote(team)))))
        .toList();
  }

  private static String standing(CallView call) {
    return switch (call.state()) {
      case WAITING -> "waits for an approver until " + call.expiresAt();
      case ALLOWED -> "was allowed by " + call.decidedBy();
      case DENIED -> "was denied by " + Objects.requireNonNullElse(call.decidedBy(), "the guard");
      case EXPIRED -> "was not allowed in time";
      case WITHDRAWN -> "was withdrawn";
    };
  }
}
