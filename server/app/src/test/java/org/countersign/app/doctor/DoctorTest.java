package org.countersign.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.doctor.Check.Outcome.FAIL;
import static org.countersign.core.doctor.Check.Outcome.NOT_DEMONSTRATED;
import static org.countersign.core.doctor.Check.Outcome.PASS;
import static org.countersign.core.doctor.Check.Outcome.WARN;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.countersign.app.authority.Decisions;
import org.countersign.app.forge.Forges;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Connections;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.app.threat.ThreatViews;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.countersign.core.doctor.SupportBundle;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.core.threat.ThreatChange;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each checkup passes, then meets a fault. None sees the teams that other tests have left. */
class DoctorTest {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final String KEY = "plum-7741-river";

  private final Database database = get(Database.class);
  private final Caller operator = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final List<UUID> organisations = new ArrayList<>(List.of(operator.organisation()));
  private final AllTeams teams = new AllTeams(database, () -> organisations);

  @TempDir Path folder;

  private Map<String, Check.Outcome> outcomes(Checkup checkup) {
    List<Check> checks = checkup.run(operator);
    assertThat(checks).allMatch(check -> check.outcome() == PASS || !check.remedy().isEmpty());
    return checks.stream().collect(Collectors.toMap(Check::name, Check::outcome));
  }

  private void asOwner(String sql) {
    TestDatabase.asOwner(operator.organisation(), sql);
  }

  private TestTeam team(String name, Caller first, String provider) {
    TestTeam team = new TestTeam(folder, name, first);
    team.teamKeys.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "anthropic",
                "base_url",
                provider,
                "key_secret",
                "MAIN_KEY")));
    team.apply();
    get(SecretChanges.class).set(first, name, "MAIN_KEY", KEY);
    return team;
  }

  /** Takes the key at {@code /good}, and refuses it elsewhere with the key in its answer. */
  private static HttpServer provider(List<String> bodies) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          byte[] answer =
              Json.write(Map.of("error", Map.of("message", "quince " + KEY))).getBytes(UTF_8);
          exchange.sendResponseHeaders(
              exchange.getRequestURI().getPath().startsWith("/good") ? 400 : 401, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
    server.start();
    return server;
  }

  private Doctor doctor(Duration patience, Checkup... checkups) {
    return new Doctor(database, get(Operators.class), List.of(checkups), patience);
  }

  private record Scripted(String subject, Callable<List<Check>> work) implements Checkup {
    @Override
    public List<Check> run(Caller operator) {
      try {
        return work.call();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Test
  void aForgeAnswersUntilItsTokenMayOnlyRead() throws IOException {
    AtomicBoolean writes = new AtomicBoolean(true);
    HttpServer forge = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    forge.createContext(
        "/api/v1/repos/a/b",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(
                    Json.MAPPER.writeValueAsBytes(
                        Map.of("permissions", Map.of("push", writes.get()))));
          }
        });
    forge.start();
    try {
      TestTeam team = new TestTeam(folder, "core", operator);
      String url = "http://127.0.0.1:%d/a/b".formatted(forge.getAddress().getPort());
      team.repository.putAll(
          Map.of("url", url, "credential_secret", "GIT", "forge", Map.of("kind", "gitea")));
      team.apply();
      get(SecretChanges.class).set(operator, team.name, "GIT", KEY);
      Checkup checkup = new ForgesCheckup(teams, database, get(Decisions.class), get(Forges.class));
      assertThat(outcomes(checkup)).isEqualTo(Map.of("forge core/app", PASS));
      writes.set(false);
      assertThat(outcomes(checkup)).isEqualTo(Map.of("forge core/app", FAIL));
    } finally {
      forge.stop(0);
    }
  }

  @Test
  void onlyTheOperatorAsksAndOnlyForAKnownSubject() {
    Doctor doctor = get(Doctor.class);
    Caller other = Services.newPerson(operator.organisation(), false);

    assertThat(doctor.subjects(operator))
        .startsWith(
            "database",
            "keys",
            "clock",
            "integrity",
            "sign-in",
            "runner",
            "isolation",
            "harnesses",
            "network",
            "providers",
            "repositories",
            "feeds");
    refuses("subject-unknown", () -> doctor.examine(operator, "tea"));
    refuses("role-missing", () -> doctor.examine(other, "clock"));
    refuses("role-missing", () -> get(SupportFacts.class).of(other));
  }

  @Test
  void aCheckupThatThrowsOrHangsIsNotDemonstrated() {
    Checkup throwing = new Scripted("throws", () -> List.of(List.<Check>of().getFirst()));
    Checkup hanging = new Scripted("hangs", new CompletableFuture<List<Check>>()::get);

    assertThat(
            List.of(
                doctor(Duration.ofMinutes(1), throwing).examine(operator, "throws"),
                doctor(Duration.ZERO, hanging).examine(operator, "hangs")))
        .flatExtracting(Examination::checks)
        .extracting(Check::outcome)
        .containsExactly(NOT_DEMONSTRATED, NOT_DEMONSTRATED);
  }

  @Test
  void aPolicyThatIsLiftedOrWidenedIsFound() {
    Checkup checkup = get(DatabaseCheckup.class);
    assertThat(outcomes(checkup).values()).hasSize(4).containsOnly(PASS);

    asOwner("create policy wide on person using (true)");
    try {
      assertThat(outcomes(checkup))
          .containsEntry("row-level security", FAIL)
          .containsEntry("tenant probe", FAIL);
    } finally {
      asOwner("drop policy wide on person");
    }
    asOwner("alter table person no force row level security");
    try {
      assertThat(outcomes(checkup))
          .containsEntry("row-level security", FAIL)
          .containsEntry("tenant probe", PASS);
    } finally {
      asOwner("alter table person force row level security");
    }
    assertThat(checkup.run(new Caller(UUID.randomUUID(), operator.person())).getLast().outcome())
        .isEqualTo(NOT_DEMONSTRATED);
  }

  @Test
  void aRoleThatOwnsATableAndACommitThatIsNotWaitedForFail() {
    String role =
        database.inDirectory(tx -> tx.one("select current_user", row -> row.getString(1)));
    asOwner("grant create on schema countersign to " + role);
    try {
      List<Check> checks =
          database.inDirectory(tx -> {
            tx.update("create table own (); set local synchronous_commit = off");
            List<Check> found = List.of(DatabaseCheckup.role(tx), DatabaseCheckup.durability(tx));
            tx.update("drop table own");
            return found;
          });
      assertThat(checks).extracting(Check::outcome).containsExactly(FAIL, FAIL);
    } finally {
      asOwner("revoke create on schema countersign from " + role);
    }
  }

  @Test
  void aClockThatIsAheadOrBehindIsFound() {
    assertThat(
            LongStream.of(0, 10, 60, -60)
                .mapToObj(seconds ->
                    outcomes(
                            new ClockCheckup(
                                database,
                                Clock.offset(Clock.systemUTC(), Duration.ofSeconds(seconds))))
                        .get("clock")))
        .containsExactly(PASS, WARN, FAIL, FAIL);
  }

  @Test
  void keysSecretsAndLedgersThatWereChangedAreFound() throws IOException {
    team("core", operator, "http://127.0.0.1:1");
    Home home = get(Home.class);
    Checkup checkup =
        new KeysCheckup(
            home,
            database,
            teams,
            get(WrappingKeys.class),
            get(TeamKeys.class),
            get(Secrets.class),
            get(Ledger.class));
    assertThat(outcomes(checkup).values()).hasSize(4).containsOnly(PASS);

    asOwner("update secret set wrapped = wrapped || 'x'::bytea");
    assertThat(outcomes(checkup)).containsEntry("secrets", FAIL).containsEntry("team keys", PASS);
    asOwner("update team_key set wrapped = wrapped || 'x'::bytea where signs = 'commits'");
    assertThat(outcomes(checkup)).containsEntry("team keys", FAIL).containsEntry("ledgers", PASS);
    Files.writeString(
        home.checkpoints().resolve(teams.seenBy(operator).getFirst().id().team().toString()),
        "damaged");
    Path open =
        Files.setPosixFilePermissions(
            Files.createFile(home.wrappingKeys().resolve("open")),
            PosixFilePermissions.fromString("rw-r--r--"));
    try {
      assertThat(outcomes(checkup).values()).hasSize(4).containsOnly(FAIL);
    } finally {
      Files.delete(open);
    }
  }

  @Test
  void connectionsAreTriedForNothingAndAnotherTenantsOnlyByCode() throws IOException {
    List<String> bodies = new CopyOnWriteArrayList<>();
    HttpServer server = provider(bodies);
    try {
      String address = "http://127.0.0.1:" + server.getAddress().getPort();
      Caller stranger = Services.newPerson(TestDatabase.newOrganisation(), true);
      organisations.add(stranger.organisation());
      team("good", operator, address + "/good");
      Folders.delete(Path.of((String) team("bad", operator, address).repository.get("url")));
      team("hidden", stranger, address);
      TeamConnections connections = new TeamConnections(teams, get(Connections.class));
      assertThat(bodies).isEmpty();

      assertThat(outcomes(new ProvidersCheckup(connections)))
          .isEqualTo(
              Map.of(
                  "provider good/main", PASS, "provider bad/main", FAIL, "provider test/*", FAIL));
      assertThat(outcomes(new RepositoriesCheckup(connections)))
          .isEqualTo(
              Map.of(
                  "repository good/app",
                  PASS,
                  "repository bad/app",
                  FAIL,
                  "repository test/*",
                  PASS));
      assertThat(bodies).containsOnly("{}", "");
      List<Check> checks = new ProvidersCheckup(connections).run(operator);
      assertThat(Json.write(checks)).contains("quince").doesNotContain(KEY, "hidden");
      assertThat(checks.getLast().detail())
          .contains("provider-key-refused")
          .doesNotContain("quince", "127.0.0.1");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aHarnessMustReportTheVersionThatABotNames() throws IOException {
    TestTeam team = team("core", operator, "http://127.0.0.1:1");
    team.moreBots.add(
        Map.of(
            "name",
            "second",
            "role",
            "scout",
            "harness",
            "claude",
            "provider",
            "main",
            "model",
            "m",
            "version",
            "0.0.41"));
    team.apply();
    Checkup checkup =
        new HarnessesCheckup(
            database, get(Decisions.class), teams, get(HarnessCatalogue.class), get(Trials.class));
    assertThat(outcomes(checkup)).isEqualTo(Map.of("claude 0.0.41", FAIL));

    Path installed = Files.createDirectories(get(Home.class).harnesses().resolve("claude-0.0.41"));
    Path program =
        Files.writeString(
            installed.resolve(Harnesses.CLAUDE_PROGRAM), "#!/bin/sh\necho 0.0.41 '(Stand-in)'");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
    get(HarnessCatalogue.class).accept(operator, "claude", "0.0.41");
    try {
      assertThat(outcomes(checkup)).isEqualTo(Map.of("claude 0.0.41", WARN));
      Files.writeString(program, "#!/bin/sh\necho 0.0.411");
      assertThat(outcomes(checkup)).isEqualTo(Map.of("claude 0.0.41", FAIL));
    } finally {
      get(HarnessCatalogue.class).withdraw(operator, "claude", "0.0.41");
      Folders.delete(installed);
    }
  }

  @Test
  void aProxyThatIsDownAndAnAuthorityThatExpiresAreFound() throws IOException {
    TestTeam.run(
        folder,
        "sh",
        "-c",
        "openssl req -x509 -nodes -days 60 -newkey ed25519 -subj /CN=Root -keyout ca.key -out ca.pem");
    Home home = new Home(folder);
    IntFunction<Checkup> inDays =
        days ->
            new NetworkCheckup(
                CompanyNetwork.of(home, Files::readAllBytes),
                Clock.offset(Clock.systemUTC(), Duration.ofDays(days)));
    assertThat(outcomes(inDays.apply(0))).isEmpty();

    try (ServerSocket proxy = new ServerSocket(0, 10, LOOPBACK)) {
      Files.writeString(
          home.networkSettings(), "ca_bundle=ca.pem\nproxy=127.0.0.1:" + proxy.getLocalPort());
      assertThat(outcomes(inDays.apply(1))).isEqualTo(Map.of("proxy", PASS, "authority", PASS));
      assertThat(outcomes(inDays.apply(45))).containsEntry("authority", WARN);
    }
    assertThat(outcomes(inDays.apply(61))).isEqualTo(Map.of("proxy", FAIL, "authority", FAIL));
  }

  @Test
  void feedsThatAreOnAndMissingFail() {
    Checkup checkup = new FeedsCheckup(database, teams, get(ThreatViews.class));
    assertThat(outcomes(checkup)).isEmpty();

    get(ThreatChanges.class)
        .apply(operator, Json.read("{\"mode\": \"bundles\"}", ThreatChange.class));

    assertThat(outcomes(checkup)).isEqualTo(Map.of("feeds test", FAIL));
  }

  @Test
  void aSupportBundleHoldsNothingThatWasPlanted() throws IOException {
    HttpServer server = provider(new CopyOnWriteArrayList<>());
    RecentFaults faults = new RecentFaults();
    faults.start();
    try {
      team("medlar", operator, "http://127.0.0.1:" + server.getAddress().getPort() + "/damson")
          .submit("Paths: docs/**\nObjective: Describe the greengage.");
      Logger.getLogger(DoctorTest.class.getName())
          .log(
              Level.WARNING,
              "sloe " + KEY,
              new IOException("greengage", Refusal.refused("some-code", KEY, "medlar")));
      Home home = new Home(folder);
      Files.writeString(folder.resolve("password"), "mirabelle");
      Files.writeString(
          home.networkSettings(),
          "proxy=bullace.test:3128\nproxy_user=rowan\nproxy_password_file=password");
      SupportFacts facts =
          new SupportFacts(
              database,
              get(Operators.class),
              teams,
              ServerSettings.parse("public_url=https://loquat.test/kumquat", "server.conf"),
              RunnerSettings.DEFAULT,
              CompanyNetwork.of(home, Files::readAllBytes),
              faults,
              Clock.systemUTC());
      Doctor doctor =
          doctor(
              Duration.ofMinutes(1),
              get(ClockCheckup.class),
              new ProvidersCheckup(new TeamConnections(teams, get(Connections.class))));
      List<Examination> examinations =
          doctor.subjects(operator).stream()
              .map(subject -> doctor.examine(operator, subject))
              .toList();

      assertThat(Json.write(examinations)).contains("medlar", "quince");
      assertThat(SupportBundle.of(examinations, facts.of(operator)).text())
          .contains(
              "\"providers\"",
              "\"fail\"",
              "tasks.queued",
              "some-code",
              "java.io.IOException",
              "\"proxy\" : \"true\"")
          .doesNotContain(
              KEY,
              "medlar",
              "damson",
              "greengage",
              "quince",
              "sloe",
              "mirabelle",
              "bullace",
              "rowan",
              "loquat",
              "kumquat",
              "127.0.0.1",
              folder.toString(),
              get(Home.class).root().toString());
    } finally {
      faults.stop();
      server.stop(0);
    }
  }
}
