package org.countersign.cli.notify;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.notify.Webhook.MadeWebhook;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.countersign.core.notify.Webhook.WebhookList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code webhook}. */
@Command(
    name = "webhook",
    description = "Send a signed event when something waits for a person.",
    subcommands = {
      WebhookCommand.Show.class,
      WebhookCommand.Add.class,
      WebhookCommand.Test.class,
      WebhookCommand.Remove.class
    })
public final class WebhookCommand {
  private static final String PATH = "/notifications/webhooks";

  private static int print(Output output, WebhookList list) {
    output.result(
        list,
        () ->
            output.table(
                List.of("NAME", "RECEIVER", "TEAM"),
                list.webhooks().stream()
                    .map(one ->
                        List.of(
                            one.name(),
                            one.origin(),
                            Objects.requireNonNullElse(one.team(), "(all)")))
                    .toList(),
                "There is no webhook."));
    return 0;
  }

  abstract static class OfWebhook implements Callable<Integer> {
    final Invocation invocation;

    @Parameters(index = "0", paramLabel = "NAME", description = "The webhook's name.")
    String name = "";

    OfWebhook(Invocation invocation) {
      this.invocation = invocation;
    }
  }

  @Command(name = "list", description = "Print the organisation's webhooks.")
  record Show(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return print(invocation.output(), ApiClient.of(invocation).get(PATH, WebhookList.class));
    }
  }

  @Command(name = "add", description = "Add one, and print its secret this once.")
  static final class Add extends OfWebhook {
    @Parameters(
        index = "1",
        paramLabel = "URL",
        description = "The receiver; - reads it from standard input.")
    private String url = "";

    @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's events.")
    private @Nullable String team;

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String receiver = url.equals("-") ? new UserFiles(invocation).text("-", 4096) : url;
      MadeWebhook made =
          ApiClient.of(invocation)
              .post(PATH, new WebhookForm(name, receiver, team), MadeWebhook.class);
      Output output = invocation.output();
      output.result(
          made,
          () -> {
            output.progress(
                "Added %s. Its secret is shown only now:".formatted(made.webhook().name()));
            output.line(made.secret());
          });
      return 0;
    }
  }

  @Command(name = "test", description = "Send it a signed test.")
  static final class Test extends OfWebhook {
    Test(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return Outcomes.send(invocation, ApiClient.path(PATH + "/%s/test", name));
    }
  }

  @Command(name = "remove", description = "Remove it, with what has not been delivered to it.")
  static final class Remove extends OfWebhook {
    Remove(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(
          invocation.output(),
          ApiClient.of(invocation)
              .post(ApiClient.path(PATH + "/%s/remove", name), Map.of(), WebhookList.class));
    }
  }
}
