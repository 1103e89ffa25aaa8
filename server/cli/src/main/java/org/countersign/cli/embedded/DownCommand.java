package org.countersign.cli.embedded;

import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Home;
import picocli.CommandLine.Command;

/** {@code down}. */
@Command(name = "down", description = "Stop the server and its database. The data stays.")
public final class DownCommand implements Callable<Integer> {
  private final Invocation invocation;

  DownCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Home home = LocalHome.of(invocation);
    Output output = invocation.output();
    boolean stopped = EmbeddedServer.stop(home, output::progress);
    String sentence = stopped ? "Stopped. The data stays in " : "Nothing was running in ";
    output.result(Map.of("stopped", stopped), () -> output.line(sentence + home.root() + "."));
    return 0;
  }
}
