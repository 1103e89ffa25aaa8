package org.countersign.cli.authority;

import java.util.List;
import java.util.Map;
import org.countersign.cli.client.CallReport;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.guard.CallView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code call}. */
@Command(
    name = "call",
    description = "Decide on the tool calls that the guard holds.",
    subcommands = {CallCommand.ListCalls.class, CallCommand.Allow.class, CallCommand.Deny.class})
public final class CallCommand {
  @Command(name = "list", description = "Show the calls that wait, in full.")
  static final class ListCalls extends OfTeam {
    ListCalls(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      CallView.CallList list = api.get(path("/calls"), CallView.CallList.class);
      output.result(
          list,
          () -> {
            if (list.calls().isEmpty()) {
              output.line("No tool call waits.");
            } else {
              output.section(
                  "Tool calls that wait", list.calls().stream().map(CallReport::of).toList());
              output.commands(CallReport.answers(invocation, team(), list.calls()));
            }
          });
      return 0;
    }
  }

  abstract static class Decide extends OfTeam {
    private final String verb;

    @Parameters(paramLabel = "ID", description = "Its whole id, such as TC-1a2b3c4d5e.")
    private String id = "";

    Decide(Invocation invocation, String verb) {
      super(invocation);
      this.verb = verb;
    }

    @Override
    public Integer call() {
      CallView call = api.post(path("/calls/%s/%s", id.strip(), verb), Map.of(), CallView.class);
      output.result(
          call,
          () -> {
            output.text(CallReport.of(call) + "\n");
            output.commands(List.of(command("task wait " + ShellWord.quote(call.task()))));
          });
      return 0;
    }
  }

  @Command(name = "allow", description = "Let this one call run.")
  static final class Allow extends Decide {
    Allow(Invocation invocation) {
      super(invocation, "allow");
    }
  }

  @Command(name = "deny", description = "Refuse the call. The bot is told, and goes on.")
  static final class Deny extends Decide {
    Deny(Invocation invocation) {
      super(invocation, "deny");
    }
  }
}
