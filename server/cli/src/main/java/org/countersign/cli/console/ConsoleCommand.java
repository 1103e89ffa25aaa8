package org.countersign.cli.console;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.SignInLink;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import picocli.CommandLine.Command;

/** {@code console}. */
@Command(name = "console", description = "Print a fresh link that signs you in to the console.")
public final class ConsoleCommand implements Callable<Integer> {
  private final Invocation invocation;

  ConsoleCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    SignInLink link = SignInLink.create(ApiClient.of(invocation));
    Output output = invocation.output();
    output.result(
        link,
        () -> {
          output.line(link.url());
          output.progress("The link works once, until %s.".formatted(link.expiresAt()));
        });
    return 0;
  }
}
