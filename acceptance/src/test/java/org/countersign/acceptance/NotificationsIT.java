package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.subethamail.smtp.server.SMTPServer;

/** Set up in the console and on the command line, and sent by the running server. */
@Slow
class NotificationsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final List<String> told = new CopyOnWriteArrayList<>();

  @Test
  void aTaskThatGetsReadyIsToldByMailAndByWebhook() throws IOException {
    SMTPServer mail =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("test")
            .messageHandler((_, _, _, data) -> told.add(new String(data, UTF_8)))
            .build();
    mail.start();
    HttpServer chat =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    chat.createContext(
        "/",
        exchange -> {
          told.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
        });
    chat.start();
    try {
      SampleTeam team = new SampleTeam(installation).apply();
      String mailAt = "127.0.0.1:" + mail.getPortAllocated();
      String chatAt = "127.0.0.1:" + chat.getAddress().getPort();
      Visitor admin = CHROMIUM.signIn("/notifications");
      admin
          .press("Enter a mail server")
          .fill("Host and port", mailAt)
          .choose("Encryption", "Not encrypted")
          .fill("Sender's address", "bots@example.org")
          .press("Save the mail server");
      assertThat(admin.dialog()).containsText("has not permitted");
      installation.cli("permit", "add", mailAt).exits(0);
      installation.cli("permit", "add", chatAt).exits(0);
      admin.confirm("Save the mail server");
      admin
          .press("Enter your address")
          .fill("Mail address", "lead@example.org")
          .confirm("Save the address");
      installation.cli("notify", "test").exits(0);
      assertThat(
              installation
                  .cli("webhook", "add", "chat", "http://" + chatAt, "--team", team.name)
                  .exits(0)
                  .out())
          .startsWith("whsec_");
      installation.cli("webhook", "test", "chat").exits(0);

      team.run(SampleTeam.BRIEF);

      String sentence = "The task T-1 of the team %s is ready for approval".formatted(team.name);
      Installation.await(
          "both", () -> told.stream().filter(each -> each.contains(sentence)).count() == 2);
      assertThat(told).anyMatch(each -> each.contains("Subject: " + sentence));
      assertThat(admin.choose("Show", "All deliveries").panel("Deliveries")).containsText("T-1");
      assertThat(team.cli("ledger", "list", "--chain", "organisation").out())
          .contains(mailAt, chatAt);
    } finally {
      installation.cli("notify", "server", "remove");
      installation.cli("webhook", "remove", "chat");
      mail.stop();
      chat.stop(0);
    }
  }
}
