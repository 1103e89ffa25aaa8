package org.countersign.cli.task;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.countersign.cli.client.SignatureOptions;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "approve", description = "Approve one commit of a task, and merge it.")
final class ApproveCommand extends OneTaskCommand {
  @Option(
      names = "--commit",
      required = true,
      paramLabel = "SHA",
      description = "The commit that you looked at: its id, or the first 7 digits or more.")
  private String commit = "";

  @Option(names = "--wait", description = "Wait for the merge. Exit 0 only if it is merged.")
  private boolean waiting;

  @Option(
      names = "--overrule",
      paramLabel = "REASON",
      description =
          "Pass a commit with the security verdict HALT, once its halt is retracted. Say why.")
  private @Nullable String overrule;

  @Mixin private final SignatureOptions signing = new SignatureOptions();

  ApproveCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() throws IOException {
    Map<String, String> body = new HashMap<>(Map.of("commit", commit));
    String signature =
        signing.resolve(
            invocation,
            () ->
                SignatureOptions.naming(task().approval().statement(), "commit " + commit.strip()));
    if (signature != null) {
      body.put("signature", signature);
    }
    if (overrule != null) {
      body.put("overrule", overrule);
    }
    return act(TaskAction.APPROVE, body, waiting, TaskState.MERGED);
  }
}
