package org.countersign.cli.embedded;

import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code serve}. */
@Command(
    name = "serve",
    description = {
      "Run the server in the foreground on your own PostgreSQL, as in a container.",
      "COUNTERSIGN_DATABASE_URL, _USER and _PASSWORD name the database. With _OWNER and _OWNER_PASSWORD it is also migrated."
    })
public final class ServeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port, on 127.0.0.1 unless server.conf says otherwise; 0 picks a free one. Default: 8080.")
  private int port = 8080;

  ServeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Ports.requireValid(port);
    if (invocation.output().isJson()) {
      throw Refusal.badInput(
          "usage", "`serve` prints its log, which is no JSON.", "Leave --json out.");
    }
    if (invocation.variable("COUNTERSIGN_DATABASE_URL").isEmpty()) {
      throw Refusal.badInput(
          "bad-database-setting",
          "COUNTERSIGN_DATABASE_URL is missing.",
          "Set it in the environment, or run `up`, which brings a database of its own.");
    }
    Replica.serve(LocalHome.of(invocation), port, invocation.output()::line);
    return 0;
  }
}
