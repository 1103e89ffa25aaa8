package org.countersign.cli.embedded;

import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import picocli.CommandLine.Command;

/** {@code status}. */
@Command(name = "status", description = "Say whether the server is running. Exit 1 if it is not.")
public final class StatusCommand implements Callable<Integer> {
  private final Invocation invocation;

  StatusCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ServerStatus status = ServerStatus.of(LocalHome.of(invocation));
    Output output = invocation.output();
    output.result(status, () -> output.line(status.describe()));
    return status.state() == ServerStatus.State.RUNNING ? 0 : 1;
  }
}
