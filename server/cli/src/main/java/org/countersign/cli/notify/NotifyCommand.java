package org.countersign.cli.notify;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.language.Language;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailAddress.MailAddressForm;
import org.countersign.core.notify.Sending;
import org.countersign.core.notify.Sending.DeliveryPage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code notify}. */
@Command(
    name = "notify",
    description = "Get mail when something waits for you, and see what was delivered.",
    subcommands = {
      NotifyCommand.Address.class,
      NotifyCommand.Test.class,
      MailServerCommand.class,
      NotifyCommand.Deliveries.class,
      NotifyCommand.Retry.class
    })
public final class NotifyCommand {
  @Command(name = "address", description = "Show or set your own mail address.")
  static final class Address implements Callable<Integer> {
    private static final String PATH = "/notifications/address";

    private final Invocation invocation;

    @Parameters(
        arity = "0..1",
        paramLabel = "ADDRESS",
        description = "An address, or none to end the mail.")
    private @Nullable String address;

    @Option(names = "--language", paramLabel = "LANGUAGE", description = "en, de, fr or it.")
    private @Nullable String language;

    Address(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      MailAddress old = api.get(PATH, MailAddress.class);
      MailAddress now =
          address == null && language == null
              ? old
              : api.put(PATH, changed(old), MailAddress.class);
      Output output = invocation.output();
      output.result(
          now,
          () -> {
            output.line(
                now.address().isEmpty()
                    ? "You get no mail."
                    : "Mail goes to %s, in %s.".formatted(now.address(), now.language().ownName()));
            if (!now.served()) {
              output.line(
                  "The organisation has no mail server. An admin enters one with `countersign notify server set`.");
            }
          });
      return 0;
    }

    private MailAddressForm changed(MailAddress old) {
      return new MailAddressForm(
          address == null ? old.address() : address.equals("none") ? "" : address,
          language == null
              ? old.language()
              : Named.parse(Language.class, language)
                  .orElseThrow(() ->
                      Refusal.badInput(
                          "usage",
                          "Mail is not written in that language.",
                          "Give en, de, fr or it.")));
    }
  }

  @Command(name = "test", description = "Send yourself a mail.")
  record Test(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return Outcomes.send(invocation, "/notifications/address/test");
    }
  }

  @Command(
      name = "deliveries",
      description = "List the mails and events of the last 30 days, newest first.")
  static final class Deliveries implements Callable<Integer> {
    private final Invocation invocation;

    @Option(
        names = "--failing",
        description = "Only those that were given up or are being tried again.")
    private boolean failing;

    @Option(
        names = "--after",
        paramLabel = "CURSOR",
        description = "Go on after the page that named this.")
    private @Nullable UUID after;

    Deliveries(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      DeliveryPage page =
          ApiClient.of(invocation)
              .get(
                  "/notifications/deliveries?failing="
                      + failing
                      + (after == null ? "" : "&after=" + after),
                  DeliveryPage.class);
      Output output = invocation.output();
      output.result(
          page,
          () -> {
            output.table(
                List.of("ID", "TIME", "TO", "ABOUT", "STATE", "ATTEMPTS", "PROBLEM"),
                page.deliveries().stream().map(Deliveries::row).toList(),
                "There are none.");
            if (page.next() != null) {
              output.progress(
                  "There are older ones. Add --after %s to see them.".formatted(page.next()));
            }
          });
      return 0;
    }

    private static List<String> row(Sending one) {
      return List.of(
          one.id().toString(),
          one.createdAt().truncatedTo(ChronoUnit.SECONDS).toString(),
          one.channel().word() + " " + one.to(),
          one.need() == null ? "test" : one.team() + " " + one.item(),
          one.state().word(),
          Integer.toString(one.attempts()),
          one.problem());
    }
  }

  @Command(name = "retry", description = "Try a failed delivery again now.")
  static final class Retry implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "ID", description = "As `notify deliveries` prints it.")
    private String id = "";

    Retry(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return Outcomes.send(invocation, ApiClient.path("/notifications/deliveries/%s/retry", id));
    }
  }
}
