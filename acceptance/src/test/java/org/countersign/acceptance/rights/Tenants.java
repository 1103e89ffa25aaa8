package org.countersign.acceptance.rights;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.acceptance.Colleague;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.SampleTeam;
import org.countersign.core.Json;
import org.countersign.core.signature.SshKey;
import org.countersign.core.task.TaskView;
import tools.jackson.databind.JsonNode;

/** The first organisation, with a person in each role and a team at work, and a second one. */
final class Tenants {
  /** In the team's brief, log, diff, halt and request, and nowhere else. */
  static final String CONTENT = "quince";

  private static final String SSH_KEY =
      "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILzwe9M8Jvvk8utKSeQ2OP7/AiRgt3KXAo4StYE2uLsc";
  private static final String KEY_ON_ROSTER =
      "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEZFLqLhmhI+MMGj9RsJcQXmrUSdPa0vgl2cTRCU0Kzz";

  final SampleTeam team;
  final SampleTeam strangersTeam;

  /** Admin and auditor of the second organisation, and everything in its team. */
  final Colleague stranger;

  /** What exists in the first organisation. */
  final Samples samples;

  /** The same, with what exists nowhere. */
  final Samples madeUp;

  private final Installation installation;
  private final Map<Role, Colleague> people = new EnumMap<>(Role.class);

  Tenants(Installation installation) {
    this.installation = installation;
    team =
        new SampleTeam(installation)
            .worker(
                "echo %s | tee docs/note.md; if grep -q 'Offer options' $COUNTERSIGN_BRIEF; then %s; fi"
                    .formatted(CONTENT, SampleTeam.options(CONTENT + "?", "Yes", "No")));
    team.provider("http://127.0.0.1:" + URI.create(installation.url()).getPort())
        .worker
        .remove("provider");
    team.file.put("connectors", List.of(Map.of("name", "notes", "command", List.of("true"))));
    team.apply();
    SampleTeam neighbour = new SampleTeam(installation);
    neighbour.file.put("name", "neighbour");
    neighbour.apply();
    String brief = "Paths: docs/**\nObjective: Write of %s.\n".formatted(CONTENT);
    TaskView task = team.run(brief);
    team.run(brief);
    giveRoles();
    String here = "/teams/" + team.name;
    Map<String, String> real =
        new HashMap<>(
            Map.of(
                "budget", "per_day", "secrets", "KEY", "entries", "1", "ledger", "1", "keys",
                SSH_KEY));
    // No such harness, so that the operator's call fetches nothing.
    real.putAll(
        Map.of(
            "harnesses",
            "nonesuch",
            "versions",
            "9.9.9",
            "bots",
            "coder",
            "repositories",
            "app",
            "providers",
            "main"));
    approve(done("POST", here + "/roster/keys", Map.of("key", KEY_ON_ROSTER)));
    real.put("fingerprint", SshKey.parse(KEY_ON_ROSTER).fingerprint());
    done("PUT", here + "/identity", Map.of("name", "ours"));
    approve(
        done(
            "POST",
            here + "/peers",
            Map.of(
                "card",
                SSH_KEY,
                "name",
                "theirs",
                "fingerprint",
                SshKey.parse(SSH_KEY).fingerprint())));
    real.put("peers", "theirs");
    String envelope =
        done(
                "POST",
                here + "/envelopes",
                Map.of("peer", "theirs", "kind", "question", "task", "T-1", "text", CONTENT))
            .path("id")
            .asString();
    real.putAll(Map.of("envelopes", envelope, "quarantine", envelope, "threads", envelope));
    real.put("forks", "F-00000000");
    real.put("connectors", "notes");
    real.put("organisations", "default");
    // The role is asked for first, so no call has to wait.
    real.put("calls", "TC-0000000000");
    // A turn is shown to its own person alone.
    real.put("turns", UUID.randomUUID().toString());
    real.put("teams", team.name);
    real.put(
        "drafts", done("POST", here + "/drafts", Map.of("brief", brief)).path("id").asString());
    team.run(brief + "Acceptance criteria:\n- Offer options.\n");
    real.put("decisions", "DEC-1");
    real.put("file", Json.write(Json.write(team.file)));
    real.put("tasks", task.id());
    real.put("goals", done("POST", here + "/goals", Map.of("text", CONTENT)).path("id").asString());
    real.put("head", String.valueOf(task.head()));
    real.put(
        "runs", done("GET", here + "/tasks/" + task.id(), Map.of()).at("/runs/0/id").asString());
    real.put("people", new Colleague(installation, "spare").id);
    real.put(
        "tokens", done("POST", "/tokens", Map.of("name", "spare")).at("/details/id").asString());
    real.put("checks", done("POST", here + "/checks", Map.of()).at("/checks/0/id").asString());
    Installation.await(
        "the check",
        () ->
            !done("GET", here + "/checks/" + real.get("checks"), Map.of())
                .path("state")
                .asString()
                .matches("queued|running"));
    real.put(
        "halts",
        done("POST", here + "/halts", Map.of("scope", "task", "target", "T-2", "reason", CONTENT))
            .path("id")
            .asString());
    real.put(
        "requests",
        done(
                "POST",
                here + "/requests/clearances",
                Map.of(
                    "act",
                    "deploy",
                    "target",
                    "prod",
                    "digest",
                    real.get("head"),
                    "reason",
                    CONTENT))
            .path("id")
            .asString());
    real.put(
        "exemptions",
        done(
                "POST",
                here + "/exemptions",
                Map.of("fingerprints", List.of("0".repeat(32)), "reason", CONTENT))
            .path("id")
            .asString());
    real.put(
        "schedules",
        done(
                "POST",
                here + "/schedules",
                Map.of("when", "2099-01-01 09:00", "zone", "UTC", "reminder", CONTENT))
            .path("id")
            .asString());
    String history = Base64.getEncoder().encodeToString(CONTENT.getBytes(UTF_8));
    real.put(
        "imports",
        done(
                "POST",
                here + "/imports",
                Map.of("tool", "wouf", "file_name", "tools.md", "content", history))
            .path("id")
            .asString());
    String page =
        done("POST", here + "/pages", Map.of("title", CONTENT, "text", CONTENT))
            .path("id")
            .asString();
    real.putAll(Map.of("pages", page, "knowledge", page, "links", page, "proposals", "M-00000000"));
    String receiver = "127.0.0.1:" + URI.create(installation.url()).getPort();
    done("POST", "/permits", Map.of("entry", receiver));
    real.put("webhooks", "chat");
    done(
        "POST",
        "/notifications/webhooks",
        Map.of("name", "chat", "url", "http://" + receiver + "/healthz"));
    real.put(
        "deliveries",
        done("POST", "/notifications/webhooks/chat/test", Map.of()).path("id").asString());
    samples = new Samples(real);
    Map<String, String> invented =
        new HashMap<>(
            Map.of(
                "teams",
                "team-0",
                "organisations",
                "nowhere",
                "webhooks",
                "no-hook",
                "halts",
                "H-00000000",
                "exemptions",
                "E-00000000",
                "requests",
                "C-00000000"));
    Stream.of("people", "tokens", "checks", "runs", "turns", "deliveries")
        .forEach(segment -> invented.put(segment, UUID.randomUUID().toString()));
    madeUp = samples.with(invented);

    stranger = Colleague.adminOfNew(installation, "second");
    stranger.cli("people", "roles", stranger.id, "--role", "admin", "--role", "auditor").exits(0);
    strangersTeam = new SampleTeam(installation);
    done(
        "POST",
        "/permits",
        Map.of("organisation", "second", "entry", strangersTeam.remote().toString()));
    applyAsStranger(strangersTeam.name);
  }

  Colleague person(Role role) {
    return people.get(role);
  }

  /** Has the stranger make a team, and take a task in it to ready. */
  void applyAsStranger(String name) {
    strangersTeam.file.put("name", name);
    HttpResponse<String> applied =
        stranger.api("POST", "/teams", Json.write(Map.of("text", Json.write(strangersTeam.file))));
    assertThat(applied.statusCode()).as(applied.body()).isEqualTo(200);
    stranger
        .cli(
            "task",
            "submit",
            SampleTeam.write(strangersTeam.folder().resolve("brief.md"), SampleTeam.BRIEF)
                .toString(),
            "--team",
            name,
            "--wait")
        .exits(0);
  }

  /** What a change to the first organisation would show in. */
  List<JsonNode> state() {
    String here = "/teams/" + team.name;
    return Stream.of(
            here + "/ledger/entries?limit=1",
            here + "/tasks",
            "/people/record",
            "/budget",
            "/ceiling",
            "/permits",
            "/organisations",
            "/records/retention",
            "/notifications/webhooks",
            "/notifications/mail-server")
        .map(path -> done("GET", path, Map.of()))
        .toList();
  }

  private void giveRoles() {
    Role.meantBy("everybody")
        .forEach(role -> people.put(role, new Colleague(installation, "our-" + role.word())));
    for (Role role : List.of(Role.OPERATOR, Role.ADMIN, Role.AUDITOR)) {
      done("PUT", "/people/" + person(role).id + "/roles", Map.of("roles", List.of(role)));
    }
    for (Role role : List.of(Role.APPROVER, Role.TEAM_ADMIN, Role.LEAD, Role.MEMBER)) {
      approve(
          done(
              "PUT",
              "/teams/" + team.name + "/roster/people/" + person(role).id,
              Map.of("roles", List.of(role.word().replace("team-", "")))));
    }
  }

  private void approve(JsonNode change) {
    if (!change.path("applied").asBoolean()) {
      person(Role.APPROVER)
          .cli("request", "approve", change.path("request").asString(), "--team", team.name)
          .exits(0);
    }
  }

  /** As the first person. */
  private JsonNode done(String method, String path, Map<String, ?> body) {
    HttpResponse<String> answer =
        installation.api(method, path, body.isEmpty() ? "" : Json.write(body));
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    return Json.MAPPER.readTree(answer.body());
  }
}
