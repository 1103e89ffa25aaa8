package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.countersign.app.network.Company;
import org.countersign.app.network.Squid;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.PermitChanges;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.language.Language;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailAddress.MailAddressForm;
import org.countersign.core.notify.MailServer;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.MailServer.Security;
import org.countersign.core.notify.Sending.State;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;

class MailTest {
  private static final String PASSWORD = "plum-77";

  @TempDir Path folder;

  /** The recipient, and then the message. */
  private final List<String> mails = new CopyOnWriteArrayList<>();

  private SMTPServer server;
  private TestTeam team;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.stop();
    }
  }

  @Test
  void onlyThoseForWhomItWaitsGetAMailEachInTheirLanguage() {
    enter(serve(UnaryOperator.identity()), Security.NONE, null);
    address(team.first, "lead@example.org", Language.EN);
    address(team.join(TeamRole.MEMBER), "member@example.org", Language.EN);
    address(team.join(TeamRole.APPROVER), "approver@example.org", Language.DE);
    team.ready("Paths: docs/**\nObjective: Write of quinces.");
    new Rounds(team.first).run();

    assertThat(mails).noneMatch(mail -> mail.startsWith("member") || mail.contains("quince"));
    assertThat(mails)
        .filteredOn(mail -> mail.startsWith("approver"))
        .singleElement()
        .asString()
        .contains("Content-Language: de", "Aufgabe T-1");
  }

  @Test
  void nothingIsSentToAServerThatOffersNoEncryption() {
    enter(serve(UnaryOperator.identity()), Security.STARTTLS, PASSWORD);
    address(team.first, "lead@example.org", Language.EN);

    assertThat(get(Deliveries.class).testMail(team.first).state()).isEqualTo(State.FAILED);
    assertThat(mails).isEmpty();
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
  void aPasswordGoesOnlyToATrustedCertificateThatNamesTheHost() throws Exception {
    try (Company company = new Company(folder)) {
      for (Security security : List.of(Security.STARTTLS, Security.TLS)) {
        serve(builder ->
            (security == Security.TLS
                    ? builder.serverSocketFactory(company.serving)
                    : builder.requireTLS().startTlsSocketFactory(company.serving))
                .requireAuth()
                .authenticationHandlerFactory(
                    new EasyAuthenticationHandlerFactory((_, password, _) -> {
                      if (!password.equals(PASSWORD)) {
                        throw new LoginFailedException();
                      }
                    })));
        mails.clear();
        assertThatThrownBy(() -> send(company.network(), "other.example.org", security, PASSWORD))
            .isInstanceOf(Undelivered.class);
        assertThatThrownBy(() -> send(CompanyNetwork.NONE, Squid.HOST, security, PASSWORD))
            .isInstanceOf(Undelivered.class);
        assertThatThrownBy(() -> send(company.network(), Squid.HOST, security, "wrong"))
            .hasMessageContaining("did not accept");
        assertThat(mails).isEmpty();
        send(company.network(), Squid.HOST, security, PASSWORD);
        assertThat(mails).hasSize(1);
        server.stop();
      }
    }
  }

  @Test
  void whatWouldLeakAPasswordOrBendAHeaderIsRefused() {
    refuses("not-permitted", () -> enter("127.0.0.1:25", Security.NONE, null));
    refuses("bad-mail-server", () -> enter("mail.example.org", Security.NONE, PASSWORD));
    enter("mail.example.org", Security.TLS, PASSWORD);
    enter("mail.example.org", Security.TLS, "");
    refuses("bad-mail-server", () -> enter("other.example.org", Security.TLS, ""));
    for (String address :
        List.of("a@example.org\r\nBcc: b@example.org", "a@example.org, b@example.org", "nobody")) {
      assertThatThrownBy(() -> address(team.first, address, Language.EN))
          .isInstanceOf(Refusal.class);
    }
  }

  private String serve(UnaryOperator<SMTPServer.Builder> more) {
    server =
        more.apply(
                SMTPServer.port(0)
                    .bindAddress(InetAddress.getLoopbackAddress())
                    .hostName("test")
                    .messageHandler(
                        (_, _, to, data) -> mails.add(to + "\n" + new String(data, UTF_8))))
            .build();
    server.start();
    String address = "127.0.0.1:" + server.getPortAllocated();
    get(PermitChanges.class).add(team.first, null, address);
    return address;
  }

  private void send(CompanyNetwork network, String host, Security security, String password)
      throws Undelivered {
    MailServer settings =
        new MailServer(host, server.getPortAllocated(), security, "bots@example.org", "bots");
    new MailSender(new Uplink(network, _ -> List.of(InetAddress.getLoopbackAddress())))
        .send(
            new MailSender.Account(settings, password),
            get(PermitChanges.class).add(team.first, null, settings.target().toString()),
            new MailAddress("lead@example.org", Language.EN, true),
            new Notice(UUID.randomUUID(), Instant.now(), "default", null, "", "", null));
  }

  private void enter(String address, Security security, String password) {
    get(MailServers.class)
        .set(
            team.first,
            new MailServerForm(
                address, security, "bots@example.org", password == null ? null : "bots", password));
  }

  private static void address(Caller person, String address, Language language) {
    get(MailAddresses.class).set(person, new MailAddressForm(address, language));
  }
}
