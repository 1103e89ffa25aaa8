package org.countersign.cli.embedded;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.SignInLink;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code up}. */
@Command(name = "up", description = "Start the server and its database on this machine.")
public final class UpCommand implements Callable<Integer> {

  private final Invocation invocation;

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port, on 127.0.0.1 unless server.conf says otherwise; 0 picks a free one. Default: 8080.")
  private int port = 8080;

  @Option(names = "--detach", description = "Return once it serves, and leave it running.")
  private boolean detach;

  UpCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Ports.requireValid(port);
    Home home = LocalHome.of(invocation);
    EmbeddedServer server = EmbeddedServer.start(home, port, invocation.output()::progress);
    if (detach) {
      announce(server, home, "`%s` stops it.".formatted(invocation.command("down")));
    } else {
      server.stayInForeground(() -> announce(server, home, "Ctrl-C stops it."));
    }
    return 0;
  }

  private void announce(EmbeddedServer server, Home home, String howToStop) {
    Output output = invocation.output();
    String link = signInLink();
    output.result(
        new Started(server.url(), server.pid(), link, home.root().toString()),
        () -> {
          output.line("Countersign is running at %s. %s".formatted(server.url(), howToStop));
          if (link != null) {
            output.line("Sign in with this link, which works once: " + link);
          }
        });
  }

  /** The server is of use without a link, so it is not stopped for want of one. */
  private @Nullable String signInLink() {
    try {
      return SignInLink.create(ApiClient.of(invocation)).url();
    } catch (Refusal refusal) {
      invocation.output().progress("No sign-in link could be made. " + refusal.getMessage());
      return null;
    }
  }

  private record Started(String url, long pid, @Nullable String signInUrl, String home) {}
}
