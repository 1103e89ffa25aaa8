package org.countersign.app.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.PermitChanges;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest {
  private static final String KEY = "the-stored-key-of-the-team";

  private final Connections connections = get(Connections.class);
  private final List<String> received = new CopyOnWriteArrayList<>();
  private TestTeam team;
  private HttpServer server;
  private String address;

  @BeforeEach
  void startAProviderAndATeam(@TempDir Path folder) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(
              exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("x-api-key"));
          exchange.sendResponseHeaders(400, 2);
          exchange.getResponseBody().write("{}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    address = "127.0.0.1:" + server.getAddress().getPort();
    team = new TestTeam(folder);
    team.teamKeys.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "anthropic",
                "base_url",
                "http://" + address,
                "key_secret",
                "MAIN_KEY")));
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "MAIN_KEY", KEY);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static TeamSpec draft(String name, String repository, String provider) {
    return TeamFile.parse(
        """
        name: %s
        repositories: [{name: app, url: "%s", gate: "true"}]
        providers: [{name: main, api: anthropic, base_url: "%s", key_secret: MAIN_KEY}]
        """
            .formatted(name, repository, provider),
        "team.yaml",
        null);
  }

  private static Connections.Choice provider(@Nullable String key) {
    return new Connections.Choice(null, "main", key);
  }

  @Test
  void aTeamIsTriedWithItsStoredKeyWhichNoReportHolds() {
    List<ConnectionReport> reports =
        connections.test(team.first, team.name, new Connections.Choice(null, null, null));

    assertThat(reports).hasSize(2).allMatch(ConnectionReport::works);
    assertThat(reports.getFirst().detail())
        .contains(team.remoteGit("rev-parse", "main").substring(0, 7));
    assertThat(received).contains("/v1/messages " + KEY);
    assertThat(Json.write(reports)).doesNotContain(KEY);
  }

  @Test
  void aStoredKeyGoesToNoOtherAddress() {
    TeamSpec moved = draft(team.name, "/srv/app", "http://" + address + "/other");

    assertThat(connections.test(team.first, moved, provider(null)).getFirst().code())
        .isEqualTo("secret-missing");
    assertThat(received).isEmpty();

    assertThat(connections.test(team.first, moved, provider("typed")).getFirst().works()).isTrue();
    assertThat(received).allMatch(request -> request.endsWith(" typed"));
  }

  @Test
  void anAdminReachesOnlyWhatTheOperatorHasPermitted() {
    Caller admin = Services.newPerson(team.first.organisation(), false);
    get(Roles.class).set(team.first, admin.person().toString(), Set.of(OrganisationRole.ADMIN));
    String folder = String.valueOf(team.repository.get("url"));
    PermitChanges permits = get(PermitChanges.class);
    permits.remove(team.first, null, address);
    permits.remove(team.first, null, folder);
    Connections.Choice repository = new Connections.Choice("app", null, null);
    TeamSpec local = draft("second", folder, "http://" + address);
    TeamSpec remote = draft("second", "http://" + address + "/app.git", "http://" + address);

    assertThat(
            Stream.of(
                    connections.test(admin, local, repository),
                    connections.test(admin, remote, repository),
                    connections.test(admin, local, provider("typed")),
                    connections.test(team.first, team.name, provider(null)))
                .map(reports -> reports.getFirst().code()))
        .containsOnly("not-permitted");
    assertThat(received).isEmpty();

    permits.add(team.first, null, address);
    permits.add(team.first, null, folder);
    assertThat(connections.test(admin, local, repository).getFirst().works()).isTrue();
    assertThat(connections.test(admin, local, provider("typed")).getFirst().works()).isTrue();
  }

  @Test
  void itTakesTheRightToApplyTheFile() {
    Caller lead = team.join(TeamRole.LEAD);

    refuses("role-missing", () -> connections.test(lead, team.name, provider(null)));
    refuses(
        "role-missing",
        () ->
            connections.test(
                lead, draft("second", "/srv/app", "http://" + address), provider("typed")));
    assertThat(received).isEmpty();
  }

  @Test
  void aTypedSecretIsForOneAddress() {
    refuses(
        "bad-request",
        () -> connections.test(team.first, team.name, new Connections.Choice(null, null, "typed")));
    assertThat(received).isEmpty();
  }
}
