package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.permit.PermitChanges;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Target;
import org.countersign.core.notify.Sending;
import org.countersign.core.notify.Sending.State;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhooksTest {
  private record Posted(String path, Headers headers, String body) {}

  @TempDir Path folder;

  private final List<Posted> posted = new CopyOnWriteArrayList<>();
  private volatile int status = 204;
  private HttpServer receiver;
  private String address;
  private TestTeam team;
  private Rounds rounds;

  @BeforeEach
  void start() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          posted.add(
              new Posted(
                  exchange.getRequestURI().getPath(),
                  exchange.getRequestHeaders(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    receiver.start();
    address = "127.0.0.1:" + receiver.getAddress().getPort();
    team = new TestTeam(folder);
    team.apply();
    rounds = new Rounds(team.first);
    get(PermitChanges.class).add(team.first, null, address);
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  @Test
  void whatBeginsToWaitIsToldOnceSignedAndWithoutTheTeamsText() {
    team.ready(TestTeam.BRIEF);
    String secret = add("http://" + address + "/hook");
    team.join(TeamRole.APPROVER);
    String task = team.ready("Paths: docs/**\nObjective: Write of quinces.");
    rounds.run();
    team.halt(Halt.Scope.TASK, "T-1");
    rounds.run();
    rounds.run();

    assertThat(posted).hasSize(2);
    Posted event = posted.getFirst();
    assertThat(Json.MAPPER.readTree(event.body()).at("/data/id").asString()).isEqualTo(task);
    assertThat(event.body()).contains("approve").doesNotContain("quince");
    String signed =
        String.join(
            ".",
            event.headers().getFirst("webhook-id"),
            event.headers().getFirst("webhook-timestamp"),
            event.body());
    String key =
        HexFormat.of().formatHex(Base64.getDecoder().decode(secret.substring("whsec_".length())));
    assertThat(event.headers().getFirst("webhook-signature"))
        .isEqualTo(
            "v1,"
                + TestTeam.run(
                    folder,
                    "sh",
                    "-c",
                    "printf %s \"$0\" | openssl dgst -sha256 -mac HMAC -macopt hexkey:$1 -binary | base64",
                    signed,
                    key));
  }

  @Test
  void aFailureIsTriedAgainAfterEachPauseThenGivenUpAndCanBeSentByHand() {
    add("http://" + address + "/hook");
    status = 500;
    team.ready(TestTeam.BRIEF);
    rounds.run();
    rounds.run();
    assertThat(posted).hasSize(1);
    for (int i = 0; i <= Outbox.PAUSES.size(); i++) {
      team.asOwner(
          "update delivery set due_at = created_at where organisation_id = ?",
          team.first.organisation());
      rounds.run();
    }

    assertThat(posted).hasSize(Outbox.PAUSES.size() + 1);
    assertThat(posted.stream().map(each -> each.headers().getFirst("webhook-id")).distinct())
        .hasSize(1);
    Sending failed = rounds.newest();
    assertThat(failed.state()).isEqualTo(State.FAILED);
    assertThat(failed.problem()).contains("500");
    status = 200;
    assertThat(get(Deliveries.class).retry(team.first, failed.id()).state()).isEqualTo(State.SENT);
  }

  @Test
  void whatNoLongerWaitsIsNotSentLate() {
    add("http://" + address + "/hook");
    status = 503;
    String task = team.ready(TestTeam.BRIEF);
    rounds.run();
    team.approve(team.first, task);
    team.merged(task);
    rounds.run();

    assertThat(rounds.newest().state()).isEqualTo(State.OBSOLETE);
  }

  @Test
  void aRedirectIsNotFollowedAndAWithdrawnPermitEndsTheCalls() {
    add("http://" + address + "/hook");
    status = 307;
    assertThat(test().problem()).contains("redirect");
    get(PermitChanges.class).remove(team.first, null, address);

    assertThat(test().problem()).contains("has not permitted");
    assertThat(posted).extracting(Posted::path).containsExactly("/hook");
  }

  @Test
  void anInternalOrUnencryptedTargetIsRefusedWhenItIsEntered() {
    for (String url :
        List.of(
            "https://169.254.169.254/",
            "https://[::1]/",
            "https://localhost/",
            "https://10.0.0.1/",
            "http://chat.example.org/")) {
      refuses("not-permitted", () -> add(url));
    }
    for (String url :
        List.of(
            "",
            "ftp://chat.example.org/",
            "https://a:b@chat.example.org/",
            "https://chat.example.org/a b")) {
      refuses("bad-url", () -> add(url));
    }
  }

  @Test
  void aNameThatLeadsInsideIsRefusedByTheDecision() {
    Target target = Target.parse("chat.example.org", 443).orElseThrow();
    Uplink uplink =
        new Uplink(CompanyNetwork.NONE, _ -> List.of(InetAddress.ofLiteral("10.0.0.1")));

    assertThatThrownBy(() -> Routes.allowed(uplink.decide(target, false), target))
        .hasMessageContaining("has not permitted");
  }

  @Test
  void aWebhookOfOneTeamHearsOfNoOtherAndItsPathIsNeverShown() {
    get(Webhooks.class)
        .add(team.first, new WebhookForm("chat", "http://" + address + "/s3cret", team.name));
    TestTeam other = new TestTeam(folder, "other", team.first);
    other.apply();
    other.ready(TestTeam.BRIEF);
    rounds.run();

    assertThat(posted).isEmpty();
    assertThat(Json.write(get(Webhooks.class).list(team.first)))
        .contains(address)
        .doesNotContain("s3cret");
  }

  private String add(String url) {
    return get(Webhooks.class).add(team.first, new WebhookForm("chat", url, null)).secret();
  }

  private Sending test() {
    return get(Deliveries.class).testWebhook(team.first, "chat");
  }
}
