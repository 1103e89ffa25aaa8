package org.countersign.cli.notify;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.notify.MailServer;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.MailServer.MailSetup;
import org.countersign.core.notify.MailServer.Security;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code notify server}. */
@Command(
    name = "server",
    description = "The organisation's SMTP server.",
    subcommands = {
      MailServerCommand.Show.class,
      MailServerCommand.Change.class,
      MailServerCommand.Remove.class
    })
public final class MailServerCommand {
  private static final String PATH = "/notifications/mail-server";

  private static int print(Output output, MailSetup setup) {
    MailServer server = setup.server();
    output.result(
        setup,
        () ->
            output.table(
                List.of("SERVER", "SECURITY", "FROM", "USER"),
                server == null
                    ? List.of()
                    : List.of(
                        List.of(
                            server.target().toString(),
                            server.security().word(),
                            server.from(),
                            server.user())),
                "The organisation has no mail server."));
    return 0;
  }

  @Command(name = "show", description = "Print it, without its password.")
  record Show(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return print(invocation.output(), ApiClient.of(invocation).get(PATH, MailSetup.class));
    }
  }

  @Command(name = "set", description = "Enter or change it.")
  static final class Change implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "HOST:PORT", description = "An internal one needs a permit.")
    private String server = "";

    @Option(
        names = "--from",
        required = true,
        paramLabel = "ADDRESS",
        description = "The sender's address.")
    private String from = "";

    @Option(
        names = "--security",
        paramLabel = "KIND",
        description = "starttls (the default), tls or none.")
    private String security = Security.STARTTLS.word();

    @Option(names = "--user", paramLabel = "NAME", description = "If the server asks for one.")
    private @Nullable String user;

    @Option(
        names = "--password-file",
        paramLabel = "FILE",
        description = "Holds the user's password; - is standard input.")
    private @Nullable String passwordFile;

    Change(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Security chosen =
          Named.parse(Security.class, security)
              .orElseThrow(() ->
                  Refusal.badInput(
                      "usage", "There is no such security.", "Give starttls, tls or none."));
      String password =
          passwordFile == null
              ? null
              : new UserFiles(invocation).text(passwordFile, 4096).replaceFirst("\\n\\z", "");
      return print(
          invocation.output(),
          ApiClient.of(invocation)
              .put(
                  PATH, new MailServerForm(server, chosen, from, user, password), MailSetup.class));
    }
  }

  @Command(name = "remove", description = "End all mail of the organisation.")
  record Remove(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return print(
          invocation.output(),
          ApiClient.of(invocation).post(PATH + "/remove", Map.of(), MailSetup.class));
    }
  }
}
